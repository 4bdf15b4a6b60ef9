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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stores the rows of a prepared INSERT with one upload and one {@code append}: all, or none. */
final class InsertWriter {
  private final Spark spark;
  private final ValuesInsert insert;
  private final List<List<@Nullable Object>> runs;
  private final ZoneId zone;

  /** The number of parameters in each row of the statement. */
  private final int width;

  private final Map<Integer, Column> uploaded = new TreeMap<>();
  private final List<Expr> stored = new ArrayList<>();

  /** Each of the runs has a value for every parameter of the statement. */
  InsertWriter(Spark spark, ValuesInsert insert, List<List<@Nullable Object>> runs, ZoneId zone) {
    this.spark = spark;
    this.insert = insert;
    this.runs = runs;
    this.zone = zone;
    this.width = runs.get(0).size() / insert.rows().size();
  }

  /** Gives the number of rows in each run. */
  int write() throws SQLException {
    InsertTarget target = InsertTarget.find(spark, insert);
    List<ColumnInfo> omitted = new ArrayList<>(target.omitted());
    for (int i = 0; i < target.listed().size(); i++) {
      List<Token> value = insert.rows().get(0).get(i);
      if (value.size() == 1 && value.get(0).is("default")) {
        omitted.add(target.listed().get(i));
      } else {
        store(target.listed().get(i), value);
      }
    }
    // Delta computes its own values for the columns that are left out, such as generated ones.
    if (!omitted.isEmpty() && !isDelta(target.name())) {
      for (ColumnInfo column : omitted) {
        String value = Objects.requireNonNullElse(column.defaultValue(), "NULL");
        stored.add(
            Functions.expr("CAST(" + value + " AS " + JdbcTypes.ddl(column.type()) + ")")
                .as(column.name()));
      }
    }
    spark
        .copyTo(Frame.of(List.copyOf(uploaded.values())))
        .select(stored.get(0), stored.subList(1, stored.size()).toArray(Expr[]::new))
        .write()
        .append()
        .table(target.name());
    return insert.rows().size();
  }

  private void store(ColumnInfo column, List<Token> value) throws SQLException {
    int bare = ValuesInsert.bareParameter(value);
    Expr expression;
    if (bare >= 0 && column.type() == Simple.VARIANT) {
      upload(bare, column.name(), Simple.STRING);
      expression = Functions.expr("parse_json(" + nameOf(bare) + ")");
    } else if (bare >= 0) {
      upload(bare, column.name(), column.type());
      expression = Functions.col(nameOf(bare));
    } else {
      for (Token token : value) {
        if (token.isMarker()) {
          upload(token.parameter(), column.name(), null);
        }
      }
      expression =
          Functions.expr(Tokens.text(value, marker -> " " + nameOf(marker.parameter()) + " "));
    }
    stored.add(expression.as(column.name()));
  }

  private void upload(int parameter, String column, @Nullable DataType type) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(runs.size() * insert.rows().size());
    try {
      for (List<@Nullable Object> run : runs) {
        for (int at = parameter; at < run.size(); at += width) {
          values.add(ParameterValues.fit(run.get(at), type, zone));
        }
      }
      uploaded.put(parameter, ParameterValues.column(column, type, values).as(nameOf(parameter)));
    } catch (SQLException e) {
      throw SqlErrors.of(
          e.getSQLState(),
          "INSERT, parameter "
              + (parameter + 1)
              + ": "
              + e.getMessage()
              + "\n  Nothing was written.");
    }
  }

  private static String nameOf(int parameter) {
    return "jdbc_parameter_" + (parameter + 1);
  }

  private boolean isDelta(String table) {
    return spark.sql("DESCRIBE TABLE EXTENDED " + table).collect().rows().stream()
        .anyMatch(
            row ->
                "Provider".equals(row.get(0))
                    && "delta".equalsIgnoreCase(String.valueOf(row.get(1))));
  }
}
