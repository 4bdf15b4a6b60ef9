package dev.kindling.jdbc.internal;

import dev.kindling.ColumnInfo;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The table of an INSERT, as the server has it now.
 *
 * @param name its name, quoted
 * @param listed the columns that the statement gives values for, in the statement's order
 * @param omitted its other columns
 */
record InsertTarget(String name, List<ColumnInfo> listed, List<ColumnInfo> omitted) {
  static InsertTarget find(Spark spark, ValuesInsert insert) throws SQLException {
    String written = SqlNames.qualified(insert.table());
    if (insert.table().size() > 1) {
      return match(written, spark.table(written).columnInfo(), insert);
    }
    String name = SqlNames.qualified(Namespace.current(spark).qualify(insert.table()));
    try {
      // The qualifier fails if the name means a temporary view, which append would pass by.
      return match(name, spark.sql("SELECT " + name + ".* FROM " + written).columnInfo(), insert);
    } catch (QueryException e) {
      boolean isView =
          spark.sql("SHOW VIEWS").collect().rows().stream()
              .anyMatch(
                  row ->
                      row.getBoolean("isTemporary")
                          && insert.table().get(0).equalsIgnoreCase(String.valueOf(row.get(1))));
      if (isView) {
        throw SqlErrors.of(
            "42809", "INSERT: " + written + " is a temporary view. Insert into a table.");
      }
      return match(name, spark.table(name).columnInfo(), insert);
    }
  }

  private static InsertTarget match(String name, List<ColumnInfo> all, ValuesInsert insert)
      throws SQLException {
    List<ColumnInfo> listed = new ArrayList<>(insert.columns().isEmpty() ? all : List.of());
    for (String wanted : insert.columns()) {
      ColumnInfo column =
          all.stream()
              .filter(known -> known.name().equalsIgnoreCase(wanted))
              .findFirst()
              .orElse(null);
      if (column == null) {
        throw SqlErrors.of(
            "42703",
            "INSERT: " + name + " has no column `" + wanted + "`. It has " + names(all) + ".");
      }
      if (listed.contains(column)) {
        throw SqlErrors.of("42711", "INSERT: the column `" + wanted + "` is listed twice.");
      }
      listed.add(column);
    }
    int given =
        insert.rows().stream()
            .mapToInt(List::size)
            .filter(size -> size != listed.size())
            .findFirst()
            .orElse(listed.size());
    if (given != listed.size()) {
      throw SqlErrors.of(
          "21S01",
          "INSERT: a row has "
              + given
              + " values for the "
              + listed.size()
              + " columns "
              + names(listed)
              + ".");
    }
    return new InsertTarget(
        name, listed, all.stream().filter(column -> !listed.contains(column)).toList());
  }

  private static String names(List<ColumnInfo> columns) {
    return columns.stream().map(ColumnInfo::name).collect(Collectors.joining(", "));
  }
}
