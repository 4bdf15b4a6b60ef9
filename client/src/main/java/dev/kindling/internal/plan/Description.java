package dev.kindling.internal.plan;

import dev.kindling.frame.Schema;
import java.util.Set;

/** A table's columns, and those of them whose strings have a collation. */
public record Description(Schema schema, Set<String> collated) {
  public static Description of(Schema schema) {
    return new Description(schema, Set.of());
  }
}
