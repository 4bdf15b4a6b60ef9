package dev.kindling.internal.scoring;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a model takes. With none, it is not known, and the model gets them all. */
public record Prototype(List<Input> inputs) implements Serializable {
  public static final Prototype UNKNOWN = new Prototype(List.of());

  /** One column. One that is not required is passed on if the table has it. */
  public record Input(String name, Kind kind, boolean required) implements Serializable {}

  /** What a column must hold. */
  public enum Kind {
    /** Any number, which the model gets as a double. */
    NUMBER("a number"),
    /** As {@link #NUMBER}, but whole-number types stay as they are. */
    WHOLE("a number"),
    TEXT("a string"),
    /** A level of an R factor. */
    LEVEL("a string, number or boolean"),
    BOOLEAN("a boolean"),
    DATE("a date"),
    TIMESTAMP("a timestamp"),
    ANY("any type");

    private final String description;

    Kind(String description) {
      this.description = description;
    }

    boolean takes(DataType type) {
      return type == Simple.NULL
          || switch (this) {
            case NUMBER, WHOLE -> type.isNumeric();
            case TEXT -> type == Simple.STRING;
            case LEVEL -> type == Simple.STRING || type == Simple.BOOLEAN || type.isNumeric();
            case BOOLEAN -> type == Simple.BOOLEAN;
            case DATE -> type == Simple.DATE;
            case TIMESTAMP -> type == Simple.TIMESTAMP;
            case ANY -> true;
          };
    }

    /** The type in which the model gets a column of the given one. */
    DataType passedAs(DataType given) {
      if (given == Simple.NULL) {
        return switch (this) {
          case NUMBER, WHOLE -> Simple.DOUBLE;
          case TEXT, LEVEL -> Simple.STRING;
          case BOOLEAN -> Simple.BOOLEAN;
          case DATE -> Simple.DATE;
          case TIMESTAMP -> Simple.TIMESTAMP;
          case ANY -> given;
        };
      }
      boolean asDouble = this == NUMBER || (this == WHOLE && !given.isIntegral());
      return asDouble ? Simple.DOUBLE : given;
    }
  }

  /** Whether the model was fitted on a bare matrix, whose columns vetiver names 0, 1 and so on. */
  private boolean isPositional() {
    return IntStream.range(0, inputs.size())
        .allMatch(i -> inputs.get(i).name().equals(Integer.toString(i)));
  }

  /**
   * The table's column for each input, or null where it has none and needs none.
   *
   * @throws IllegalArgumentException with every column that is missing or of the wrong type
   */
  public List<@Nullable String> match(Schema table, String model) {
    boolean byPosition = isPositional() && !table.has("0");
    if (byPosition && !inputs.isEmpty() && table.size() != inputs.size()) {
      throw new IllegalArgumentException(
          "%s takes %s columns by position, and the table has %s.\n  Select just those, in order, or name them 0, 1 and so on."
              .formatted(model, inputs.size(), table.size()));
    }
    // A column serves one input, and first the one that has exactly its name.
    List<String> spare = new ArrayList<>(table.names());
    inputs.forEach(input -> spare.remove(input.name()));
    List<@Nullable String> columns = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Input input : inputs) {
      String column = byPosition ? table.field(columns.size()).name() : find(input, table, spare);
      columns.add(column);
      if (column == null && input.required()) {
        problems.add("`" + input.name() + "` is missing");
      } else if (column != null && !input.kind().takes(table.field(column).type())) {
        problems.add(
            "`%s` is %s, and must be %s"
                .formatted(column, table.field(column).type(), input.kind().description));
      }
    }
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(
          "the input does not fit the prototype of %s: %s.\n  it takes: %s\n  columns: %s\n  Add, rename or cast them first."
              .formatted(
                  model,
                  String.join("; ", problems),
                  Names.list(inputs.stream().filter(Input::required).map(Input::name).toList()),
                  Names.list(table.names())));
    }
    return columns;
  }

  private static @Nullable String find(Input input, Schema table, List<String> spare) {
    if (table.names().contains(input.name())) {
      return input.name();
    }
    String column = Names.match(input.name(), spare);
    spare.remove(column);
    return column;
  }

  /** The columns that the model takes, in its order, under its names and in its types. */
  public Frame select(Frame rows, String model) {
    List<@Nullable String> columns = match(rows.schema(), model);
    List<Column> selected = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i);
      if (name != null) {
        selected.add(converted(rows.column(name), inputs.get(i).kind()).as(inputs.get(i).name()));
      }
    }
    return selected.isEmpty() ? rows : Frame.of(selected);
  }

  private static Column converted(Column column, Kind kind) {
    DataType type = kind.passedAs(column.type());
    if (type.equals(column.type())) {
      return column;
    }
    List<@Nullable Double> values = new ArrayList<>(column.size());
    for (int row = 0; row < column.size(); row++) {
      values.add(
          column.isNull(row)
              ? null
              : ((Number) Objects.requireNonNull(column.get(row))).doubleValue());
    }
    return Column.of(column.name(), type, values);
  }
}
