package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.wire.NestedValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a {@link SafetyCopy} keeps one column. It has the given name only if it has the given values.
 *
 * @param stored SQL over the given rows
 * @param restored SQL over the copy
 */
record CopiedColumn(StoredColumns.Column given, String name, String stored, String restored) {
  private static final Map<DataType, String> TO_NUMBER =
      Map.of(Simple.DATE, "unix_date", Simple.TIMESTAMP, "unix_micros");
  private static final Map<DataType, String> FROM_NUMBER =
      Map.of(Simple.DATE, "date_from_unix_date", Simple.TIMESTAMP, "timestamp_micros");

  static List<CopiedColumn> of(Session session, StoredColumns columns) {
    boolean asNumbers =
        columns.columns().stream().anyMatch(CopiedColumn::hasTimes) && changesTimes(session);
    List<CopiedColumn> copied = new ArrayList<>();
    for (StoredColumns.Column column : columns.columns()) {
      boolean encoded = asNumbers && hasTimes(column);
      // A catalog may refuse a name that the target takes.
      String name =
          !encoded && column.name().matches("[A-Za-z]\\w{0,99}")
              ? column.name()
              : "_" + copied.size();
      String sql = Names.backticked(name);
      copied.add(
          encoded
              ? new CopiedColumn(
                  column,
                  name,
                  each(column.sql(), column, TO_NUMBER),
                  each(sql, column, FROM_NUMBER))
              : new CopiedColumn(column, name, column.sql(), sql));
    }
    return copied;
  }

  private static boolean hasTimes(StoredColumns.Column column) {
    return Types.contains(column.type(), TO_NUMBER::containsKey);
  }

  /** These settings are meant for Parquet, and must not reach a target in another format. */
  private static boolean changesTimes(Session session) {
    return Stream.of("outputTimestampType", "datetimeRebaseModeInWrite", "int96RebaseModeInWrite")
        .flatMap(key -> session.confIfTold("spark.sql.parquet." + key).stream())
        .anyMatch(value -> value.matches("(?i)TIMESTAMP_MILLIS|LEGACY"));
  }

  private static String each(
      String value, StoredColumns.Column column, Map<DataType, String> functions) {
    return NestedValues.rewrite(
        value,
        column.type(),
        column.type(),
        column.name(),
        (part, type, same, name) ->
            functions.containsKey(type) ? functions.get(type) + "(" + part + ")" : part);
  }
}
