package dev.kindling.files.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.csv.CsvValues;
import dev.kindling.internal.csv.DateReading;
import dev.kindling.internal.util.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the values at one place of the rows have been, and so the type that holds them all. */
final class JsonShape {
  private static final int MAX_FIELDS = 16_384;

  /** How R and Kindling write the numbers that JSON has no spelling for. */
  private static final Set<String> SPECIAL = Set.of("NaN", "Inf", "-Inf", "Infinity", "-Infinity");

  /** Among numbers, booleans or dates, these texts mean that there is none. */
  private static final Set<String> MISSING = Set.of("", "NA");

  private enum Kind {
    BOOLEANS,
    NUMBERS,
    TEXT,
    ARRAYS,
    OBJECTS
  }

  private final CsvSettings settings;
  private final String path;

  /** Every shape of the file. */
  private final List<JsonShape> all;

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, JsonShape> fields = new LinkedHashMap<>();
  private @Nullable JsonShape element;
  final DateReading dates;

  /** Whether the declared type takes any value, so that there is nothing to find out. */
  private boolean isOpaque;

  private boolean hasSpecial;
  private boolean hasMissing;
  private boolean quotedNumbers = true;
  private boolean longs = true;
  private boolean doubles = true;
  private long wholeDigits = 1;
  private long scale;
  private @Nullable String firstMixed;

  /** The shape of the rows themselves. */
  JsonShape(CsvSettings settings) {
    this(settings, "", new ArrayList<>());
  }

  private JsonShape(CsvSettings settings, String path, List<JsonShape> all) {
    this.settings = settings;
    this.path = path;
    this.all = all;
    this.dates = new DateReading(settings.dateOrder);
    if (all.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "the rows have more than %d different fields, such as `%s`. Declare a column whose keys vary as a map or a string (types, --types)."
              .formatted(MAX_FIELDS, ValueText.brief(path)));
    }
    all.add(this);
  }

  /** Takes in the value that begins at the cursor's token. */
  void see(JsonCursor cursor) throws IOException {
    JsonParser parser = cursor.parser;
    if (isOpaque) {
      parser.skipChildren();
      return;
    }
    switch (parser.currentToken()) {
      case START_OBJECT -> {
        kinds.add(Kind.OBJECTS);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          field(name).see(cursor);
        }
      }
      case START_ARRAY -> {
        kinds.add(Kind.ARRAYS);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          element().see(cursor);
        }
      }
      case VALUE_TRUE, VALUE_FALSE -> kinds.add(Kind.BOOLEANS);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> seeNumber(parser.getText());
      case VALUE_STRING -> seeText(parser.getText(), cursor);
      default -> {}
    }
    if (firstMixed == null && kinds.size() > 1) {
      firstMixed = cursor.place();
    }
  }

  JsonShape field(String name) {
    JsonShape field = fields.get(name);
    if (field == null) {
      boolean isColumn = this == all.get(0);
      field = new JsonShape(settings, isColumn ? name : path + "." + name, all);
      DataType declared = isColumn ? settings.declaredType(name) : null;
      field.isOpaque = declared == Simple.STRING || declared instanceof DataType.MapOf;
      fields.put(name, field);
    }
    return field;
  }

  JsonShape element() {
    if (element == null) {
      element = new JsonShape(settings, path, all);
    }
    return element;
  }

  private void seeNumber(String number) {
    kinds.add(Kind.NUMBERS);
    if (Character.isLetter(number.charAt(number.length() - 1))) {
      hasSpecial = true;
      return;
    }
    BigDecimal digits;
    try {
      digits = new BigDecimal(number);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the number " + number + " is too large.", e);
    }
    longs = longs && CsvValues.fits(number, Simple.LONG);
    doubles =
        doubles && Math.abs((long) digits.scale()) < 900 && CsvValues.fits(number, Simple.DOUBLE);
    wholeDigits = Math.max(wholeDigits, (long) digits.precision() - digits.scale());
    scale = Math.max(scale, digits.scale());
  }

  private void seeText(String text, JsonCursor cursor) {
    if (settings.nulls != null && settings.nulls.contains(text)) {
      return;
    }
    if (SPECIAL.contains(text)) {
      hasSpecial = true;
    } else if (MISSING.contains(text)) {
      hasMissing = true;
    } else {
      kinds.add(Kind.TEXT);
      dates.see(text, cursor::place);
      quotedNumbers = quotedNumbers && CsvValues.isNumber(text);
    }
  }

  /** Whether a text means null in a place of this type. */
  boolean isNull(String text, DataType type) {
    return (settings.nulls != null && settings.nulls.contains(text))
        || (type != Simple.STRING && type != Simple.BINARY && MISSING.contains(text));
  }

  /** The columns, when all rows have been seen. */
  Schema columns() {
    settings.requireDeclaredIn(List.copyOf(fields.keySet()));
    DateReading.agree(all.stream().map(shape -> shape.dates).toList());
    List<Field> columns = new ArrayList<>();
    fields.forEach((name, shape) -> columns.add(new Field(name, shape.columnType(name))));
    return Schema.of(columns);
  }

  private DataType columnType(String name) {
    DataType declared = settings.declaredType(name);
    if (declared == null) {
      return settings.preferredType(name) == Simple.STRING ? Simple.STRING : type();
    }
    if (DateReading.reads(declared) && dates.doubt() != null) {
      throw new IllegalArgumentException("column `" + name + "`: " + dates.doubt());
    }
    return declared;
  }

  private DataType type() {
    if (kinds.size() > 1) {
      return text(
          "it mixes %s, from %s on. To convert it, declare its type (types, --types)."
              .formatted(
                  kinds.stream()
                      .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                      .collect(Collectors.joining(" and ")),
                  firstMixed));
    }
    if (kinds.isEmpty() || (hasSpecial && !kinds.contains(Kind.NUMBERS))) {
      return Simple.STRING;
    }
    DataType type =
        switch (kinds.iterator().next()) {
          case BOOLEANS -> Simple.BOOLEAN;
          case NUMBERS -> numberType();
          case TEXT -> textType();
          case ARRAYS -> new DataType.ArrayOf(element().type());
          case OBJECTS -> fields.isEmpty() ? Simple.STRING : structType();
        };
    if (hasMissing && type != Simple.STRING) {
      settings.notes.accept(
          "In column `" + path + "`, the texts \"\" and \"NA\" are read as null.");
    }
    return type;
  }

  private DataType numberType() {
    if (longs && !hasSpecial) {
      return Simple.LONG;
    }
    if (doubles) {
      return Simple.DOUBLE;
    }
    return wholeDigits + scale <= 38 && !hasSpecial
        ? new DataType.Decimal((int) (wholeDigits + scale), (int) scale)
        : text("no type of number holds all its digits.");
  }

  private DataType textType() {
    if (quotedNumbers) {
      return text("its numbers are in quotes. To convert it, declare its type (types, --types).");
    }
    if (!dates.isPossible()) {
      return Simple.STRING;
    }
    String doubt = dates.doubt();
    return doubt == null ? dates.type() : text(doubt);
  }

  private DataType structType() {
    List<Field> members = new ArrayList<>();
    fields.forEach((name, shape) -> members.add(new Field(name, shape.type())));
    return new DataType.Struct(Schema.of(members));
  }

  private DataType text(String reason) {
    settings.notes.accept("Column `" + path + "` stays text: " + reason);
    return Simple.STRING;
  }
}
