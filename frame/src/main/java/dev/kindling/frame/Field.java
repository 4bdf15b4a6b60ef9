package dev.kindling.frame;

import java.io.Serializable;

/** A name and a type: one column of a {@link Schema}, or one field of a struct. */
public record Field(String name, DataType type) implements Serializable {
  /** The field as Spark DDL. */
  @Override
  public String toString() {
    return DdlParser.quote(name) + " " + type;
  }
}
