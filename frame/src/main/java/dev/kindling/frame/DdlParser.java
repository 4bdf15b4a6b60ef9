package dev.kindling.frame;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Spark's DDL for schemas and types, with no server. */
final class DdlParser {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private final String text;
  private int at;

  private DdlParser(String text) {
    this.text = text;
  }

  static Schema schema(String ddl) {
    DdlParser parser = new DdlParser(ddl);
    boolean wrapped = parser.acceptWord("struct") && parser.accept('<');
    parser.at = 0;
    Schema schema =
        wrapped ? ((DataType.Struct) parser.readType(0)).schema() : parser.readFields(0);
    parser.expectEnd("a comma or the end");
    return schema;
  }

  static DataType type(String ddl) {
    DdlParser parser = new DdlParser(ddl);
    DataType type = parser.readType(0);
    parser.expectEnd("the end");
    return type;
  }

  static String quote(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : Names.backticked(name);
  }

  private Schema readFields(int depth) {
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    do {
      skipSpace();
      int start = at;
      String name = readName();
      if (!seen.add(name)) {
        throw error("a new name, but `" + name + "` is there twice", start);
      }
      accept(':');
      fields.add(new Field(name, readType(depth)));
      if (acceptWord("not") && !acceptWord("null")) {
        throw error("NULL", at);
      }
      if (acceptWord("comment")) {
        skipQuoted();
      }
    } while (accept(','));
    return Schema.of(fields);
  }

  private DataType readType(int depth) {
    if (depth > DataType.MAX_DEPTH) {
      throw new IllegalArgumentException("types nest at most " + DataType.MAX_DEPTH + " deep");
    }
    skipSpace();
    int start = at;
    return switch (readWord().toLowerCase(Locale.ROOT)) {
      case "void" -> Simple.NULL;
      case "boolean" -> Simple.BOOLEAN;
      case "byte", "tinyint" -> Simple.BYTE;
      case "short", "smallint" -> Simple.SHORT;
      case "int", "integer" -> Simple.INT;
      case "long", "bigint" -> Simple.LONG;
      case "float", "real" -> Simple.FLOAT;
      case "double" -> Simple.DOUBLE;
      case "string" -> Simple.STRING;
      case "char", "varchar" -> withOptionalSize(Simple.STRING);
      case "binary" -> Simple.BINARY;
      case "date" -> Simple.DATE;
      case "timestamp", "timestamp_ltz" -> Simple.TIMESTAMP;
      case "timestamp_ntz" -> Simple.TIMESTAMP_NTZ;
      case "time" -> withOptionalSize(Simple.TIME);
      case "variant" -> Simple.VARIANT;
      case "decimal", "dec", "numeric" -> readDecimal();
      case "interval" -> readInterval();
      case "array" -> {
        expect('<');
        DataType element = readType(depth + 1);
        expect('>');
        yield new DataType.ArrayOf(element);
      }
      case "map" -> {
        expect('<');
        DataType key = readType(depth + 1);
        expect(',');
        DataType value = readType(depth + 1);
        expect('>');
        yield new DataType.MapOf(key, value);
      }
      case "struct" -> {
        expect('<');
        if (accept('>')) {
          yield new DataType.Struct(Schema.of());
        }
        Schema fields = readFields(depth + 1);
        expect('>');
        yield new DataType.Struct(fields);
      }
      default -> throw error("a type, such as long, double, string, date or array<int>", start);
    };
  }

  private DataType withOptionalSize(DataType type) {
    if (accept('(')) {
      readNumber();
      expect(')');
    }
    return type;
  }

  private DataType readDecimal() {
    if (!accept('(')) {
      return new DataType.Decimal(10, 0);
    }
    int precision = readNumber();
    int scale = accept(',') ? readNumber() : 0;
    expect(')');
    return new DataType.Decimal(precision, scale);
  }

  private DataType readInterval() {
    DataType type = readIntervalUnit();
    if (acceptWord("to") && !readIntervalUnit().equals(type)) {
      throw error("units of one kind: years and months, or days to seconds", at);
    }
    return type;
  }

  private DataType readIntervalUnit() {
    skipSpace();
    int start = at;
    return switch (readWord().toLowerCase(Locale.ROOT)) {
      case "year", "month" -> Simple.YEAR_MONTH_INTERVAL;
      case "day", "hour", "minute", "second" -> Simple.DAY_TIME_INTERVAL;
      default -> throw error("`year to month` or `day to second`", start);
    };
  }

  private String readName() {
    int start = at;
    if (!accept('`')) {
      String word = readWord();
      if (word.isEmpty()) {
        throw error("a column name", start);
      }
      return word;
    }
    StringBuilder name = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '`') {
        if (!text.startsWith("`", at)) {
          return name.toString();
        }
        at++;
      }
      name.append(c);
    }
    throw error("a closing backtick for this name", start);
  }

  private void skipQuoted() {
    expect('\'');
    while (at < text.length() && text.charAt(at) != '\'') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    expect('\'');
  }

  private String readWord() {
    skipSpace();
    int start = at;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_')) {
      at++;
    }
    return text.substring(start, at);
  }

  private int readNumber() {
    int start = at;
    try {
      return Integer.parseInt(readWord());
    } catch (NumberFormatException e) {
      throw error("a number", start);
    }
  }

  private boolean acceptWord(String word) {
    int start = at;
    if (readWord().equalsIgnoreCase(word)) {
      return true;
    }
    at = start;
    return false;
  }

  private boolean accept(char symbol) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == symbol;
    if (found) {
      at++;
    }
    return found;
  }

  private void expect(char symbol) {
    if (!accept(symbol)) {
      throw error("`" + symbol + "`", at);
    }
  }

  private void expectEnd(String expected) {
    skipSpace();
    if (at < text.length()) {
      throw error(expected, at);
    }
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private IllegalArgumentException error(String expected, int position) {
    int from = Math.max(0, Math.min(position, text.length()) - 60);
    String shown = text.substring(from, Math.min(text.length(), position + 40));
    return new IllegalArgumentException(
        "expected "
            + expected
            + "\n  "
            + shown.replaceAll("\\s", " ")
            + "\n  "
            + " ".repeat(position - from)
            + "^");
  }
}
