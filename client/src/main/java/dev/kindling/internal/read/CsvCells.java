package dev.kindling.internal.read;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.wire.SqlFragments;
import java.util.Map;
import java.util.stream.Stream;

/**
 * SQL that turns a cell's text into a value, or fails. Spark's own parser knows one spelling of
 * null, takes neither R's {@code 1e+05} nor pandas' {@code 3.0} as a whole number, and rounds
 * decimals and drops times of day with no error.
 *
 * @param given the user's options; a type that one of them governs is left to Spark
 */
record CsvCells(Map<String, String> given) {
  private static final String DAY = "^[-+]?\\d{4,7}-\\d\\d?-\\d\\d?";
  private static final String CLOCK = "[ T]\\d\\d?(:\\d\\d?(:\\d\\d?(\\.\\d{0,6}0*)?)?)?";
  private static final DataType WIDE = new DataType.Decimal(38, 18);

  boolean parses(DataType type) {
    if (type instanceof DataType.Decimal) {
      return lacks("locale");
    }
    if (!(type instanceof Simple simple)) {
      return false;
    }
    return switch (simple) {
      case BOOLEAN, BYTE, SHORT, INT, LONG -> true;
      case FLOAT, DOUBLE -> lacks("nanValue", "positiveInf", "negativeInf");
      case DATE -> lacks("dateFormat");
      case TIMESTAMP -> lacks("timestampFormat", "timeZone");
      case TIMESTAMP_NTZ -> lacks("timestampNTZFormat");
      default -> false;
    };
  }

  private boolean lacks(String... options) {
    return Stream.of(options).noneMatch(given::containsKey);
  }

  String parse(String cell, DataType type, String column) {
    String text = "trim(" + cell + ")";
    String refusal =
        raise("column `" + column + "` is " + type + ", which cannot hold \"", cell, "\".");
    return "coalesce(%s, IF(%s IS NULL OR %s IN ('', 'NA'), NULL, %s))"
        .formatted(exact(text, type), cell, text, refusal);
  }

  /** The value, or null if the text is not exactly one. */
  static String exact(String text, DataType type) {
    String cast = SqlFragments.tryCast(text, type);
    if (type.isIntegral()) {
      String number = SqlFragments.tryCast(text, WIDE);
      return "coalesce(%s, IF(%s %% 1 = 0, %s, NULL))"
          .formatted(cast, number, SqlFragments.tryCast(number, type));
    }
    if (type instanceof DataType.Decimal decimal) {
      DataType finest = new DataType.Decimal(38, 38 - decimal.precision() + decimal.scale());
      String rounded = matches(text, "\\.\\d{" + decimal.scale() + "}0*[1-9]\\d*$");
      return "IF(NOT %s AND %s = %s, %s, NULL)"
          .formatted(
              rounded,
              SqlFragments.tryCast(cast, finest),
              SqlFragments.tryCast(text, finest),
              cast);
    }
    if (type == Simple.FLOAT || type == Simple.DOUBLE) {
      return "IF(%s, NULL, %s)".formatted(isInexact(text, cast, type), cast);
    }
    String shape =
        switch ((Simple) type) {
          case DATE -> DAY + "([ T]0?0:00(:00(\\.0*)?)?)?$";
          case TIMESTAMP -> DAY + "(" + CLOCK + "( ?[-+A-Za-z].*)?)?$";
          case TIMESTAMP_NTZ -> DAY + "(" + CLOCK + ")?$";
          default -> "";
        };
    return shape.isEmpty() ? cast : "IF(%s, %s, NULL)".formatted(matches(text, shape), cast);
  }

  /**
   * A fraction gets the nearest value. A whole number must be held exactly, and none may overflow.
   */
  private static String isInexact(String text, String number, DataType type) {
    // Java's parser, which Spark's cast uses, takes 3d and 5f for numbers.
    String suffixed =
        "right(%1$s, 1) IN ('d', 'D', 'f', 'F') AND lower(right(%1$s, 3)) <> 'inf'".formatted(text);
    String overflows = "abs(%s) = double('inf') AND %s".formatted(number, matches(text, "\\d"));
    String underflows = "%s = 0 AND %s".formatted(number, matches(text, "^[^eE]*[1-9]"));
    DataType whole = new DataType.Decimal(38, 0);
    String rounds =
        "abs(%s) >= %s AND %s AND NOT %s <=> %s AND %s <> %s"
            .formatted(
                number,
                type == Simple.FLOAT ? "16777216D" : "9007199254740992D",
                matches(text, "^[-+]?\\d{1,18}$"),
                SqlFragments.tryCast(number, Simple.LONG),
                SqlFragments.tryCast(text, Simple.LONG),
                SqlFragments.tryCast(number, whole),
                SqlFragments.tryCast(text, whole));
    return "(%s) OR (%s) OR (%s) OR (%s)".formatted(suffixed, overflows, underflows, rounds);
  }

  private static String matches(String text, String pattern) {
    return "regexp_like(" + text + ", " + SqlFragments.string(pattern) + ")";
  }

  /** SQL that fails with a message about the file: the text before, a value, and the text after. */
  static String raise(String before, String value, String after) {
    return "raise_error(concat('read: ', _metadata.file_path, %s, %s, %s))"
        .formatted(
            SqlFragments.string(": " + before),
            SqlFragments.brief(value),
            SqlFragments.string(after));
  }
}
