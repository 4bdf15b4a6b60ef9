package dev.kindling.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.DataType;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.ServerFeatures;
import java.util.HexFormat;

/** Pieces of SQL text. A value is spelled so that no text and no session setting changes that. */
public final class SqlFragments {
  private SqlFragments() {}

  /** A constant string. In hexadecimal it has no quote, backslash or {@code ${variable}}. */
  public static String string(String text) {
    return "CAST(" + binary(text.getBytes(UTF_8)) + " AS STRING)";
  }

  static String binary(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /** A string where the grammar takes only a literal. All but plain characters are escapes. */
  public static String literal(String text) {
    StringBuilder out = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(c == '\'' || c == '\\' || c == '$' ? "\\u%04x".formatted((int) c) : c);
    }
    return out.append('\'').toString();
  }

  /** Whether Spark would take a folder's name for a number that it spells otherwise, as 007. */
  public static String isOtherSpellingOfNumber(String text) {
    return "TRY_CAST(%1$s AS DOUBLE) IS NOT NULL AND NOT %1$s <=> CAST(TRY_CAST(%1$s AS BIGINT) AS STRING)"
        .formatted(text);
  }

  public static String cast(String value, DataType type) {
    return "CAST(" + value + " AS " + Identifiers.withoutVariable(WireTypes.ddl(type)) + ")";
  }

  public static String tryCast(String value, DataType type) {
    return "TRY_CAST(" + value + " AS " + Identifiers.withoutVariable(WireTypes.ddl(type)) + ")";
  }

  /** The start of a value's text, for a message. */
  public static String brief(String value) {
    return "coalesce(substr(CAST(" + value + " AS STRING), 1, 80), 'null')";
  }

  /** Whether a string holds bytes that are not UTF-8. */
  public static String isNotUtf8(String value, ServerFeatures server) {
    return server.validatesUtf8()
        ? "NOT is_valid_utf8(" + value + ")"
        : "CAST(%1$s AS BINARY) <> encode(%1$s, 'UTF-8')".formatted(value);
  }
}
