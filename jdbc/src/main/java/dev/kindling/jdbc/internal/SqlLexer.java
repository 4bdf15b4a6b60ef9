package dev.kindling.jdbc.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Cuts a statement into tokens where Spark's SqlBaseLexer would, so both see the same markers. */
final class SqlLexer {
  private static final Pattern BACKSLASH_IN_ESCAPE = Pattern.compile("'\\\\'\\s*}");

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private int markers;

  private SqlLexer(String sql) {
    this.sql = sql;
  }

  /** A quote or comment that is never closed is one symbol, for the server to report. */
  static List<Token> tokens(String sql) {
    SqlLexer lexer = new SqlLexer(sql);
    for (String gap = lexer.gap(); lexer.at < sql.length(); gap = lexer.gap()) {
      lexer.tokens.add(lexer.token(gap));
    }
    return lexer.tokens;
  }

  private String gap() {
    int start = at;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
        at++;
      } else if (sql.startsWith("--", at)) {
        skipLine();
      } else if (opensComment(at) && endOfComment() >= 0) {
        at = endOfComment();
      } else {
        break;
      }
    }
    return sql.substring(start, at);
  }

  /** A backslash at the end of the line continues the comment. */
  private void skipLine() {
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
      at += sql.startsWith("\\\n", at) ? 2 : 1;
    }
  }

  /** A hint is no comment: the parser reads what is in it. */
  private boolean opensComment(int place) {
    return sql.startsWith("/*", place) && !sql.startsWith("/*+", place);
  }

  private int endOfComment() {
    int depth = 0;
    for (int place = at; place < sql.length(); place++) {
      if (opensComment(place)) {
        depth++;
        place++;
      } else if (sql.startsWith("*/", place)) {
        place++;
        if (--depth == 0) {
          return place + 1;
        }
      }
    }
    return -1;
  }

  private Token token(String gap) {
    if (followsEscapeKeyword()
        && BACKSLASH_IN_ESCAPE.matcher(sql).region(at, sql.length()).lookingAt()) {
      // JDBC's {escape '\'} is standard SQL, in which a backslash stands for itself.
      at += 3;
      return new Token(Token.Kind.STRING, gap, "'\\\\'", -1);
    }
    int start = at;
    Token.Kind kind = advance();
    return new Token(
        kind, gap, sql.substring(start, at), kind == Token.Kind.MARKER ? markers++ : -1);
  }

  private boolean followsEscapeKeyword() {
    return sql.charAt(at) == '\''
        && Tokens.keywordAt(tokens, tokens.size() - 1).equals("escape")
        && Tokens.keywordAt(tokens, tokens.size() - 2).equals("{");
  }

  private Token.Kind advance() {
    char c = sql.charAt(at);
    if ((c == 'r' || c == 'R') && (sql.startsWith("'", at + 1) || sql.startsWith("\"", at + 1))) {
      at++;
      return quoted(Token.Kind.STRING, false);
    }
    if (c == '\'' || c == '"') {
      return quoted(Token.Kind.STRING, true);
    }
    if (c == '`') {
      return quoted(Token.Kind.QUOTED_NAME, false);
    }
    if (opensComment(at)) {
      at = sql.length();
      return Token.Kind.SYMBOL;
    }
    if (!isWordPart(c)) {
      at += sql.startsWith("*/", at) ? 2 : 1;
      return c == '?' ? Token.Kind.MARKER : Token.Kind.SYMBOL;
    }
    while (at < sql.length() && isWordPart(sql.charAt(at))) {
      at++;
    }
    return Token.Kind.WORD;
  }

  private Token.Kind quoted(Token.Kind kind, boolean hasEscapes) {
    char quote = sql.charAt(at++);
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if ((hasEscapes && c == '\\') || (quote == '`' && sql.startsWith("``", at - 1))) {
        at++;
      } else if (c == quote) {
        return kind;
      }
    }
    at = sql.length();
    return Token.Kind.SYMBOL;
  }

  private static boolean isWordPart(char c) {
    return c == '_' || Character.isLetterOrDigit(c) || Character.isSurrogate(c);
  }
}
