package dev.kindling.internal.csv;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.internal.csv.CsvLines.Line;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.util.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each column of a CSV file its declared type, or the one that changes none of its values.
 */
public final class CsvColumns {
  private static final List<DataType> GUESSES =
      List.of(
          Simple.LONG,
          Simple.DOUBLE,
          Simple.BOOLEAN,
          Simple.DATE,
          Simple.TIMESTAMP,
          Simple.TIMESTAMP_NTZ);

  /** Dates in local spellings, and amounts with a currency, a unit or brackets. */
  private static final Pattern LOOKS_NUMERIC =
      Pattern.compile(
          "\\d{1,4}[-/. ]\\w{1,9}[-/. ]\\d{1,4}|\\p{L}{3,9} \\d{1,2},? \\d{4}|[-(\\p{Sc} ]{0,3}\\p{Nd}[\\p{Nd}.,]{0,30}[-)%\\p{Sc} ]{0,2}\\p{L}{0,3}");

  private final CsvGrid grid;
  private final CsvSettings settings;
  private final boolean quotesMeanText;

  private CsvColumns(CsvGrid grid, CsvSettings settings) {
    this.grid = grid;
    this.settings = settings;
    // A program that quotes every cell says nothing by it.
    this.quotesMeanText =
        grid.rows.stream().anyMatch(row -> row.quoted().cardinality() < row.cells().size());
  }

  public static Frame toFrame(CsvGrid grid, CsvSettings settings) {
    for (String declared : settings.types.names()) {
      if (!grid.names.contains(declared)) {
        throw new IllegalArgumentException(
            "`types` does not fit the header: " + Names.unknownColumn(declared, grid.names));
      }
    }
    CsvColumns columns = new CsvColumns(grid, settings);
    return Frame.of(IntStream.range(0, grid.names.size()).mapToObj(columns::column).toList());
  }

  private Column column(int position) {
    String name = grid.names.get(position);
    DataType declared = declaredType(name);
    List<@Nullable String> values = cells(position, false);
    if (declared == Simple.STRING
        || (declared == null && values.stream().allMatch(Objects::isNull))) {
      return Column.of(name, Simple.STRING, cells(position, true));
    }
    char mark = declared == null || declared.isNumeric() ? decimalMark(position, values) : '.';
    if (declared != null) {
      return Column.of(
          name,
          declared,
          IntStream.range(0, values.size())
              .mapToObj(row -> declaredValue(values.get(row), declared, mark, row, name))
              .toList());
    }
    for (DataType type : GUESSES) {
      List<@Nullable Object> parsed = guess(values, type, mark);
      if (parsed != null) {
        return Column.of(name, type, parsed);
      }
    }
    explainText(name, values, mark);
    return Column.of(name, Simple.STRING, cells(position, true));
  }

  private @Nullable DataType declaredType(String name) {
    if (settings.types.has(name)) {
      return settings.types.field(name).type();
    }
    return settings.tableTypes.fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .map(Field::type)
        .findFirst()
        .orElse(null);
  }

  /** Says why a column that looks like numbers or dates stays text. */
  private void explainText(String name, List<@Nullable String> values, char mark) {
    long present = values.stream().filter(Objects::nonNull).count();
    long numbers =
        values.stream()
            .filter(
                text ->
                    text != null
                        && (CsvValues.number(text, mark) != null
                            || LOOKS_NUMERIC.matcher(text).matches()))
            .count();
    int odd =
        firstWhere(
            values,
            text -> GUESSES.stream().allMatch(type -> CsvValues.guess(text, type, mark) == null));
    if (2 * numbers > present && odd >= 0) {
      settings.notes.accept(
          "Column `"
              + name
              + "` stays text, because of "
              + Json.quote(ValueText.brief(values.get(odd)))
              + " on line "
              + grid.rows.get(odd).number()
              + ". To convert it, declare its type, name that value as a null, or use tryCast or toDate.");
    }
  }

  /** The position of the first value that is not null and passes the test, or -1. */
  private static int firstWhere(List<@Nullable String> values, Predicate<String> test) {
    for (int i = 0; i < values.size(); i++) {
      String text = values.get(i);
      if (text != null && test.test(text)) {
        return i;
      }
    }
    return -1;
  }

  private static @Nullable List<@Nullable Object> guess(
      List<@Nullable String> values, DataType type, char mark) {
    List<@Nullable Object> parsed = new ArrayList<>();
    for (String text : values) {
      Object value = text == null ? null : CsvValues.guess(text, type, mark);
      if (text != null && value == null) {
        return null;
      }
      parsed.add(value);
    }
    return parsed;
  }

  private @Nullable Object declaredValue(
      @Nullable String text, DataType type, char mark, int row, String name) {
    try {
      return text == null ? null : CsvValues.parse(text, type, mark);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "line " + grid.rows.get(row).number() + ", column `" + name + "`: " + e.getMessage(), e);
    }
  }

  /**
   * A column's cells with its nulls. As text they keep their spaces, and quotes protect "" and
   * "NA".
   */
  private List<@Nullable String> cells(int position, boolean asText) {
    List<@Nullable String> cells = new ArrayList<>();
    for (Line row : grid.rows) {
      String cell = position < row.cells().size() ? row.cells().get(position) : "";
      if (grid.padded && position > 0 && !row.quoted().get(position) && cell.startsWith(" ")) {
        cell = cell.substring(1);
      }
      String bare = CsvValues.trim(cell);
      boolean shielded = asText && quotesMeanText && row.quoted().get(position);
      boolean missing =
          !shielded && ((asText ? cell : bare).isEmpty() || settings.nulls.contains(bare));
      cells.add(missing ? null : asText ? cell : bare);
    }
    return cells;
  }

  /**
   * The mark under which a column's numbers make sense. If both do, the rest of the file decides.
   */
  private char decimalMark(int position, List<@Nullable String> values) {
    if (settings.decimalMark != null) {
      return settings.decimalMark;
    }
    boolean point = allNumbers(values, '.');
    boolean comma = allNumbers(values, ',');
    int doubtful = firstWhere(values, text -> text.contains(".") || text.contains(","));
    if (!point || !comma || doubtful < 0) {
      return comma && !point ? ',' : '.';
    }
    String example = Objects.requireNonNull(values.get(doubtful));
    boolean onlyPoint = someColumnNeeds('.', ',');
    boolean onlyComma = someColumnNeeds(',', '.');
    if (onlyPoint != onlyComma) {
      return onlyPoint ? '.' : ',';
    }
    if (grid.delimiter != ';' && !onlyComma && !example.contains(",")) {
      return '.';
    }
    throw new IllegalArgumentException(
        "line "
            + grid.rows.get(doubtful).number()
            + ", column `"
            + grid.names.get(position)
            + "`: "
            + example
            + " may have a fraction or be in the thousands. Name the decimal mark (decimalMark, --decimal-mark).");
  }

  private boolean someColumnNeeds(char mark, char other) {
    return IntStream.range(0, grid.names.size())
        .mapToObj(position -> cells(position, false))
        .anyMatch(values -> allNumbers(values, mark) && !allNumbers(values, other));
  }

  private static boolean allNumbers(List<@Nullable String> values, char mark) {
    return values.stream().allMatch(text -> text == null || CsvValues.number(text, mark) != null);
  }
}
