package dev.kindling.jdbc.internal;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement in Spark's SQL, with what the driver knows of it before it runs.
 *
 * @param insert its parts, if it is a plain INSERT of rows of values
 */
record ParsedSql(
    List<Token> tokens, StatementKind kind, int parameterCount, @Nullable ValuesInsert insert) {
  private static final Set<String> BEFORE_TARGET =
      Set.of("table", "into", "overwrite", "update", "to");
  private static final Set<String> NO_TARGET = Set.of("table", "if", "not", "exists", "set");

  static ParsedSql of(@Nullable String text, boolean escapes) throws SQLException {
    List<Token> tokens = SqlLexer.tokens(text == null ? "" : text);
    while (Tokens.keywordAt(tokens, tokens.size() - 1).equals(";")) {
      tokens.remove(tokens.size() - 1);
    }
    if (tokens.isEmpty()) {
      throw SqlErrors.of("42617", "The statement is empty.");
    }
    if (text != null && takesRawText(tokens)) {
      Token whole = new Token(Token.Kind.SYMBOL, "", text, -1);
      return new ParsedSql(List.of(whole), StatementKind.of(tokens), 0, null);
    }
    int parameters = (int) tokens.stream().filter(Token::isMarker).count();
    List<Token> translated = escapes ? Escapes.translate(tokens) : tokens;
    return new ParsedSql(
        translated, StatementKind.of(translated), parameters, ValuesInsert.of(translated));
  }

  /** A setting's value and a resource's address are not SQL, and may hold any character. */
  private static boolean takesRawText(List<Token> tokens) {
    String first = tokens.get(0).keyword();
    return first.equals("add")
        || first.equals("list")
        || (first.equals("set")
            && !Set.of("var", "variable", "time", "catalog").contains(Tokens.keywordAt(tokens, 1)));
  }

  String text() {
    return Tokens.text(tokens, Token::text);
  }

  /** The names of the tables that it may change, each as its parts. */
  Set<List<String>> targets(List<@Nullable Object> values) {
    Set<List<String>> names = new LinkedHashSet<>();
    List<Token> outer = Tokens.outermost(tokens);
    for (int at = 1; at < outer.size(); at++) {
      String before = outer.get(at - 1).keyword();
      boolean deletes = before.equals("from") && Tokens.keywordAt(outer, at - 2).equals("delete");
      if ((BEFORE_TARGET.contains(before) || deletes || before.equals("exists"))
          && outer.get(at).isName()
          && !NO_TARGET.contains(outer.get(at).keyword())) {
        names.add(nameAt(outer, at, values));
      }
    }
    return names;
  }

  /** IDENTIFIER is followed where it holds one string or one parameter. */
  @SuppressWarnings("ReferenceEquality") // Only its identity tells a token's place.
  private List<String> nameAt(List<Token> outer, int at, List<@Nullable Object> values) {
    int place = Iterables.indexOf(tokens, token -> token == outer.get(at));
    if (outer.get(at).is("identifier")
        && Tokens.keywordAt(tokens, place + 1).equals("(")
        && Tokens.keywordAt(tokens, place + 3).equals(")")) {
      Token name = tokens.get(place + 2);
      if (name.kind() == Token.Kind.STRING) {
        return SqlNames.parts(name.text().substring(1, name.text().length() - 1));
      }
      if (name.isMarker() && name.parameter() < values.size()) {
        return SqlNames.parts(String.valueOf(values.get(name.parameter())));
      }
    }
    return Tokens.nameAt(outer, at);
  }
}
