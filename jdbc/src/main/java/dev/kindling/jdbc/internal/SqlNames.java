package dev.kindling.jdbc.internal;

import java.util.List;
import java.util.stream.Collectors;

/** Writes names so that they stay names in any statement. */
final class SqlNames {
  private SqlNames() {}

  static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /**
   * A dotted name.
   *
   * @throws IllegalArgumentException if Spark would put a variable's value into it
   */
  static String qualified(List<String> parts) {
    String name = parts.stream().map(SqlNames::quote).collect(Collectors.joining("."));
    if (name.contains("${")) {
      throw new IllegalArgumentException(
          "Spark's SQL cannot spell the name " + name + ", since it reads ${...} as a variable.");
    }
    return name;
  }

  /** The parts of a dotted name, as Spark prints one. */
  static List<String> parts(String name) {
    List<Token> tokens = SqlLexer.tokens(name);
    List<String> parts = Tokens.nameAt(tokens, 0);
    return name.isEmpty() || tokens.size() == 2 * parts.size() - 1 ? parts : List.of(name);
  }
}
