package dev.kindling.jdbc.internal;

import dev.kindling.ColumnInfo;
import dev.kindling.Expr;
import dev.kindling.Functions;
import dev.kindling.Spark;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stores the rows of a prepared INSERT with one upload and one {@code append}: all, or none. */
final class InsertWriter {
  private final Spark spark;
  private final ValuesInsert insert;
  private final List<List<@Nullable Object>> runs;
  private final ZoneId zone;

  /** Each of the runs has a value for every parameter of the statement. */
  InsertWriter(Spark spark, ValuesInsert insert, List<List<@Nullable Object>> runs, ZoneId zone) {
    this.spark = spark;
    this.insert = insert;
    this.runs = runs;
    this.zone = zone;
  }

  /** Gives the number of rows in each run. */
  int write() throws SQLException {
    InsertTarget target = InsertTarget.find(spark, insert);
    List<ColumnInfo> omitted = new ArrayList<>(target.omitted());
    Map<ColumnInfo, List<@Nullable Object>> given = new LinkedHashMap<>();
    ExpressionValues expressions = new ExpressionValues(spark);
    for (int i = 0; i < target.listed().size(); i++) {
      int position = i;
      ColumnInfo column = target.listed().get(i);
      if (insert.rows().stream().allMatch(row -> isDefault(row.get(position)))) {
        omitted.add(column);
      } else {
        given.put(column, valuesAt(position, column, expressions));
      }
    }
    expressions.compute();

    List<Column> uploaded = new ArrayList<>();
    List<Expr> stored = new ArrayList<>();
    for (Map.Entry<ColumnInfo, List<@Nullable Object>> entry : given.entrySet()) {
      ColumnInfo column = entry.getKey();
      String name = "jdbc_value_" + uploaded.size();
      uploaded.add(convert(column, entry.getValue()).as(name));
      Expr value =
          column.type() == Simple.VARIANT
              ? Functions.expr("parse_json(" + name + ")")
              : Functions.col(name);
      stored.add(value.as(column.name()));
    }
    // Delta computes its own values for the columns that are left out, such as generated ones.
    if (!omitted.isEmpty() && !isDelta(target.name())) {
      omitted.forEach(column -> stored.add(Functions.expr(defaultOf(column)).as(column.name())));
    }
    spark
        .copyTo(Frame.of(uploaded))
        .select(stored.get(0), stored.subList(1, stored.size()).toArray(Expr[]::new))
        .write()
        .append()
        .table(target.name());
    return insert.rows().size();
  }

  /** A column's values in all rows of all runs. The place of an expression's is filled later. */
  private List<@Nullable Object> valuesAt(
      int position, ColumnInfo column, ExpressionValues expressions) {
    int rowsInRun = insert.rows().size();
    List<@Nullable Object> values =
        Arrays.asList(new Object[Math.multiplyExact(runs.size(), rowsInRun)]);
    for (int row = 0; row < rowsInRun; row++) {
      List<Token> written = insert.rows().get(row).get(position);
      int bare = ValuesInsert.bareParameter(written);
      ExpressionValues.Shape shape =
          bare >= 0
              ? null
              : new ExpressionValues.Shape(
                  isDefault(written) ? SqlLexer.tokens(defaultOf(column)) : written);
      for (int run = 0; run < runs.size(); run++) {
        int place = run * rowsInRun + row;
        if (shape == null) {
          values.set(place, runs.get(run).get(bare));
        } else {
          expressions.add(
              shape, runs.get(run), value -> values.set(place, inSessionZone(value, column)));
        }
      }
    }
    return values;
  }

  /**
   * SQL's own timestamps, such as now(), are wall clocks of the session to a column without a zone.
   */
  private @Nullable Object inSessionZone(@Nullable Object value, ColumnInfo column) {
    return value instanceof Instant instant && column.type() == Simple.TIMESTAMP_NTZ
        ? LocalDateTime.ofInstant(instant, zone)
        : value;
  }

  private Column convert(ColumnInfo column, List<@Nullable Object> values) throws SQLException {
    DataType type = column.type() == Simple.VARIANT ? Simple.STRING : column.type();
    JdbcTypes.Description declared = JdbcTypes.of(column);
    int longest = declared.isText() ? declared.precision() : Integer.MAX_VALUE;
    try {
      for (int row = 0; row < values.size(); row++) {
        // Spark would drop the spaces at the end of text that is too long.
        if (values.get(row) instanceof String text
            && text.length() > longest
            && text.codePointCount(0, text.length()) > longest) {
          throw Values.cannotConvert("22001", text, "a " + column.declaredType());
        }
        values.set(row, ParameterValues.fit(values.get(row), type, zone));
      }
      return ParameterValues.column(column.name(), type, values);
    } catch (SQLException e) {
      String message = Objects.toString(e.getMessage());
      String where = e.getCause() == null ? "column `" + column.name() + "`: " : "";
      throw SqlErrors.of(
          e.getSQLState(), "INSERT: " + where + message + "\n  Nothing was written.");
    }
  }

  private static boolean isDefault(List<Token> value) {
    return value.size() == 1 && value.get(0).is("default");
  }

  private static String defaultOf(ColumnInfo column) {
    return "CAST("
        + Objects.requireNonNullElse(column.defaultValue(), "NULL")
        + " AS "
        + JdbcTypes.ddl(column.type())
        + ")";
  }

  private boolean isDelta(String table) {
    return spark.sql("DESCRIBE TABLE EXTENDED " + table).collect().rows().stream()
        .anyMatch(
            row ->
                "Provider".equals(row.get(0))
                    && "delta".equalsIgnoreCase(String.valueOf(row.get(1))));
  }
}
