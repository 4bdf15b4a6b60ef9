package dev.kindling.jdbc.internal;

import dev.kindling.Spark;
import dev.kindling.frame.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Where a name without a catalog or a schema is looked up.
 *
 * @param schema its parts, of which some catalogs have none or several
 */
record Namespace(String catalog, List<String> schema) {
  static Namespace current(Spark spark) {
    Row row = spark.sql("SELECT current_catalog(), current_database()").collect().rows().get(0);
    return new Namespace(
        String.valueOf(row.get(0)), SqlNames.parts(Objects.toString(row.get(1), "")));
  }

  /** A table's name with its catalog and schema. */
  List<String> qualify(List<String> name) {
    List<String> parts = new ArrayList<>();
    if (name.size() < 3) {
      parts.add(catalog);
    }
    if (name.size() < 2) {
      parts.addAll(schema);
    }
    parts.addAll(name);
    return parts;
  }
}
