package dev.kindling.jdbc.internal;

import com.google.common.collect.Lists;
import dev.kindling.Functions;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has the server compute those values of an INSERT that are more than a parameter. Each is what it
 * would be in a statement of its own: no other row changes its type, and VALUES judges whether it
 * is allowed.
 */
final class ExpressionValues {
  private static final int VALUES_IN_ONE_QUERY = 200;

  /** An expression, whose markers are numbered from 0. */
  static final class Shape {
    private final List<Token> tokens = new ArrayList<>();

    /** The statement's parameter for each marker. */
    private final List<Integer> parameters = new ArrayList<>();

    private final String text;

    Shape(List<Token> written) {
      for (Token token : written) {
        tokens.add(
            token.isMarker()
                ? new Token(token.kind(), token.gap(), token.text(), parameters.size())
                : token);
        if (token.isMarker()) {
          parameters.add(token.parameter());
        }
      }
      text = Tokens.text(tokens, Token::text);
    }
  }

  private record Cell(
      Shape shape, List<@Nullable Object> arguments, Consumer<@Nullable Object> result) {}

  /** Cells with the same text and the same types of arguments. A nested type is null. */
  private record Kind(String text, List<@Nullable DataType> types) {}

  private final Spark spark;
  private final Map<Kind, List<Cell>> groups = new LinkedHashMap<>();
  private final Map<Class<?>, DataType> simpleTypes = new HashMap<>();

  ExpressionValues(Spark spark) {
    this.spark = spark;
  }

  /** Notes a value that {@link #compute} is to give. */
  void add(Shape shape, List<@Nullable Object> run, Consumer<@Nullable Object> result) {
    List<@Nullable Object> arguments = new ArrayList<>();
    List<@Nullable DataType> types = new ArrayList<>();
    for (int parameter : shape.parameters) {
      arguments.add(run.get(parameter));
      types.add(typeOf(run.get(parameter)));
    }
    groups
        .computeIfAbsent(new Kind(shape.text, types), kind -> new ArrayList<>())
        .add(new Cell(shape, arguments, result));
  }

  /** The type that a parameter has by itself. */
  private @Nullable DataType typeOf(@Nullable Object value) {
    if (value == null || value instanceof Moment) {
      return value == null ? Simple.NULL : Simple.TIMESTAMP;
    }
    if (value instanceof BigDecimal number) {
      int scale = Math.max(0, number.scale());
      long digits = Math.max(scale, (long) number.precision() - number.scale() + scale);
      return digits > 38 ? null : new DataType.Decimal((int) digits, scale);
    }
    if (value instanceof List || value instanceof Map || value instanceof Row) {
      return null;
    }
    return simpleTypes.computeIfAbsent(
        value.getClass(), type -> Column.of("parameter", List.of(value)).type());
  }

  void compute() throws SQLException {
    List<Cell> firsts = new ArrayList<>();
    groups.forEach(
        (kind, cells) -> {
          Cell first = cells.get(0);
          // VALUES takes nothing random, so without parameters one value serves every row.
          firsts.add(
              kind.types().isEmpty()
                  ? new Cell(
                      first.shape(),
                      List.of(),
                      value -> cells.forEach(cell -> cell.result().accept(value)))
                  : first);
        });
    asValues(firsts);
    List<Cell> others = new ArrayList<>();
    for (Map.Entry<Kind, List<Cell>> group : groups.entrySet()) {
      List<@Nullable DataType> types = group.getKey().types();
      List<Cell> rest = group.getValue().subList(1, group.getValue().size());
      boolean many = rest.size() > VALUES_IN_ONE_QUERY && !types.contains(null);
      if (!types.isEmpty() && !(many && overUpload(rest, types))) {
        others.addAll(rest);
      }
    }
    asValues(others);
  }

  /** Each cell is a column of one row, and so keeps its own type. */
  private void asValues(List<Cell> all) throws SQLException {
    for (List<Cell> cells : Lists.partition(all, VALUES_IN_ONE_QUERY)) {
      BoundSql row = new BoundSql();
      for (int i = 0; i < cells.size(); i++) {
        row.append(i == 0 ? "VALUES (" : ", ")
            .append(cells.get(i).shape().tokens, cells.get(i).arguments());
      }
      // A last value keeps a single struct from being taken for the row.
      Frame values = row.append(", 0)").run(spark).collect();
      for (int i = 0; i < cells.size(); i++) {
        cells.get(i).result().accept(Values.read(values.column(i), 0));
      }
    }
  }

  /** False if the expression needs a parameter to be a constant, as round's second argument is. */
  private boolean overUpload(List<Cell> cells, List<@Nullable DataType> types) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Cell cell : cells) {
        values.add(ParameterValues.fit(cell.arguments().get(i), null, ZoneOffset.UTC));
      }
      columns.add(ParameterValues.column("jdbc_parameter_" + i, types.get(i), values));
    }
    String text =
        Tokens.text(
            cells.get(0).shape().tokens, marker -> " jdbc_parameter_" + marker.parameter() + " ");
    Column results;
    try {
      results =
          spark
              .copyTo(Frame.of(columns))
              .select(Functions.expr(text).as("value"))
              .collect()
              .column(0);
    } catch (QueryException e) {
      if (e.sqlState().orElse("").startsWith("22")) {
        throw e;
      }
      return false;
    }
    for (int row = 0; row < cells.size(); row++) {
      cells.get(row).result().accept(Values.read(results, row));
    }
    return true;
  }
}
