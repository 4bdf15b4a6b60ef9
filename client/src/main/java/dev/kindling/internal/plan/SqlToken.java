package dev.kindling.internal.plan;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One word, name, value or symbol of Spark SQL.
 *
 * @param gap the white space and comments before it
 */
public record SqlToken(Kind kind, String gap, String text) {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL
  }

  private static final Pattern GAP = Pattern.compile("(?s)(?:\\s++|--[^\\r\\n]*+|/\\*.*?\\*/)*+");

  /** One group for each kind but the symbols, which are all the rest. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?sx)
            (?<string> [rR]'[^']*+' | [rR]"[^"]*+"
                     | '(?:[^'\\\\]++|\\\\.)*+' | "(?:[^"\\\\]++|\\\\.)*+" )
          | (?<quoted> `(?:[^`]++|``)*+` )
          | (?<number> (?:\\d++\\.?\\d*+|\\.\\d++) (?:[eE][+-]?\\d++)? (?i:bd|[lsydf])? (?![\\p{L}\\d_]) )
          | (?<word> [\\p{L}\\d_]++ )
          | <=> | -> | => | <= | >= | == | != | <> | .
          """);

  public static List<SqlToken> of(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    Matcher gap = GAP.matcher(sql);
    Matcher token = TOKEN.matcher(sql);
    int at = 0;
    while (gap.region(at, sql.length()).lookingAt()
        && token.region(gap.end(), sql.length()).lookingAt()) {
      tokens.add(new SqlToken(kindOf(token), gap.group(), token.group()));
      at = token.end();
    }
    return tokens;
  }

  private static Kind kindOf(Matcher token) {
    if (token.group("string") != null) {
      return Kind.STRING;
    }
    if (token.group("quoted") != null) {
      return Kind.QUOTED_NAME;
    }
    if (token.group("number") != null) {
      return Kind.NUMBER;
    }
    return token.group("word") != null ? Kind.WORD : Kind.SYMBOL;
  }

  /** Everything in some text that could name a column, in the form by which Spark compares it. */
  public static Set<String> foldedNames(String sql) {
    Set<String> names = new HashSet<>();
    for (SqlToken token : of(sql)) {
      if (token.isName()) {
        names.add(ColumnNames.folded(token.name()));
      }
    }
    return names;
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  public String name() {
    return kind == Kind.QUOTED_NAME
        ? text.substring(1, text.length() - 1).replace("``", "`")
        : text;
  }

  /** The word or symbol in lower case. For a quoted name or a value, the empty text. */
  public String keyword() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? Ascii.toLowerCase(text) : "";
  }
}
