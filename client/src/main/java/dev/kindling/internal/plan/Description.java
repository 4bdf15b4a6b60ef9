package dev.kindling.internal.plan;

import dev.kindling.ColumnInfo;
import dev.kindling.frame.Schema;
import java.util.List;
import java.util.Set;

/**
 * A table's columns, and those of them whose strings have a collation.
 *
 * @param columns all that the server said of each, or none if the types were worked out here
 */
public record Description(Schema schema, Set<String> collated, List<ColumnInfo> columns) {
  public Description(Schema schema, Set<String> collated) {
    this(schema, collated, List.of());
  }

  public static Description of(Schema schema) {
    return new Description(schema, Set.of());
  }
}
