package dev.kindling.jdbc.internal;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What a statement does, as far as its words tell before it runs. */
enum StatementKind {
  /** Gives rows, and can be described without running it. */
  QUERY,
  /** Gives rows about the catalog or a plan: SHOW, DESCRIBE and EXPLAIN. */
  REPORT,
  /** Changes only the session: its settings, schema, variables, caches and temporary views. */
  SESSION,
  /** Changes the catalog, and has no count of rows. */
  DEFINITION,
  /** Changes rows. */
  CHANGE,
  /** A script, a procedure or an extension's command, which may do anything. */
  OTHER;

  private static final Set<String> QUERY_WORDS =
      Set.of("select", "values", "table", "map", "reduce");
  private static final Set<String> CHANGE_WORDS = Set.of("insert", "update", "delete", "merge");

  static StatementKind of(List<Token> tokens) {
    List<Token> outer = Tokens.outermost(tokens);
    String first = Tokens.keywordAt(outer, 0);
    return switch (first) {
      case "select", "values", "table", "map", "reduce", "(" -> QUERY;
      case "from" -> inserts(outer) ? CHANGE : QUERY;
      case "with" -> afterCommonTables(outer);
      case "show", "describe", "desc", "explain", "list" -> REPORT;
      case "set", "reset", "use", "declare", "refresh", "cache", "uncache", "clear", "add" ->
          SESSION;
      case "insert", "update", "delete", "merge", "truncate", "load", "copy" -> CHANGE;
      case "create", "replace", "drop" -> definition(outer);
      case "alter", "comment", "grant", "revoke", "analyze", "msck", "repair" -> DEFINITION;
      default -> OTHER;
    };
  }

  boolean givesRows() {
    return this == QUERY || this == REPORT;
  }

  boolean givesNoRows() {
    return this == DEFINITION || this == CHANGE;
  }

  boolean mayWrite() {
    return givesNoRows() || this == OTHER;
  }

  private static boolean inserts(List<Token> outer) {
    for (int at = 0; at < outer.size(); at++) {
      if (outer.get(at).is("insert")
          && Set.of("into", "overwrite", "with", "/").contains(Tokens.keywordAt(outer, at + 1))) {
        return true;
      }
    }
    return false;
  }

  /** The statement proper begins after the bracket that closes the last common table. */
  private static StatementKind afterCommonTables(List<Token> outer) {
    if (inserts(outer)) {
      return CHANGE;
    }
    for (int at = 1; at < outer.size(); at++) {
      String word = outer.get(at).keyword();
      if (outer.get(at - 1).is(")")) {
        if (CHANGE_WORDS.contains(word)) {
          return CHANGE;
        }
        if (QUERY_WORDS.contains(word) || word.equals("from") || word.equals("(")) {
          return QUERY;
        }
      }
    }
    return OTHER;
  }

  private static boolean isAsQuery(List<Token> outer, int at) {
    return outer.get(at).is("as") && !Tokens.keywordAt(outer, at - 1).equals("stored");
  }

  private static StatementKind definition(List<Token> outer) {
    int at = 1;
    while (Set.of("or", "replace", "global", "external").contains(Tokens.keywordAt(outer, at))) {
      at++;
    }
    String what = Tokens.keywordAt(outer, at);
    if (what.equals("temporary") || what.equals("temp")) {
      return SESSION;
    }
    boolean filled =
        what.equals("table")
            && IntStream.range(at + 1, outer.size())
                .anyMatch(place -> outer.get(place).is("select") || isAsQuery(outer, place));
    return filled ? CHANGE : DEFINITION;
  }
}
