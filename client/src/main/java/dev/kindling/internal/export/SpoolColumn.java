package dev.kindling.internal.export;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.Types;

/**
 * How one column is kept in a spool, as SQL on its name.
 *
 * @param bytes about how much room a value takes in a result
 */
record SpoolColumn(String stored, String restored, String bytes) {
  /** Spark 3.5 refuses early dates in Parquet, so times are kept as numbers. */
  static SpoolColumn of(String name, DataType type) {
    String length = "coalesce(octet_length(%s), 0)";
    if (type == Simple.NULL) {
      return new SpoolColumn("CAST(NULL AS BOOLEAN)", "NULL", "0L");
    } else if (type == Simple.DATE) {
      return new SpoolColumn("unix_date(" + name + ")", "date_from_unix_date(" + name + ")", "4L");
    } else if (type == Simple.TIMESTAMP) {
      return new SpoolColumn("unix_micros(" + name + ")", "timestamp_micros(" + name + ")", "8L");
    } else if (type == Simple.STRING) {
      // The cast drops a declared length, which a table would enforce.
      return new SpoolColumn(
          "CAST(" + name + " AS STRING)", name, "8L + " + length.formatted(name));
    } else if (type == Simple.BINARY) {
      return new SpoolColumn(name, name, "8L + " + length.formatted(name));
    } else if (type == Simple.VARIANT || Types.contains(type, part -> !part.equals(type))) {
      return new SpoolColumn(
          name, name, "3L * " + length.formatted("CAST(" + name + " AS STRING)"));
    }
    return new SpoolColumn(name, name, type instanceof DataType.Decimal ? "16L" : "8L");
  }
}
