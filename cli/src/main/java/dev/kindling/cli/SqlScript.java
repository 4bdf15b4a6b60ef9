package dev.kindling.cli;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;

/** Splits SQL text into statements, at the semicolons outside quotes, comments and BEGIN blocks. */
final class SqlScript {
  /** A statement, and the line of the script on which its text begins. */
  record Statement(String text, int line) {}

  private final String script;
  private int at;

  private SqlScript(String script) {
    this.script = script;
  }

  static List<Statement> split(String script) {
    return new SqlScript(script.replaceFirst("^\uFEFF", "")).statements();
  }

  private List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    int line = 1;
    for (int counted = 0; skipBlank(); at++) {
      int start = at;
      line += CharMatcher.is('\n').countIn(script.subSequence(counted, start));
      counted = start;
      skipStatement();
      if (at > start) {
        statements.add(new Statement(script.substring(start, at).strip(), line));
      }
    }
    return statements;
  }

  private void skipStatement() {
    boolean compound = false;
    int depth = 0;
    String previous = "";
    while (skipBlank() && (depth > 0 || script.charAt(at) != ';')) {
      String token = Ascii.toUpperCase(token(previous.equals("R")));
      compound |= previous.isEmpty() && token.equals("BEGIN");
      if (compound
          && (token.equals("BEGIN") || (token.equals("CASE") && !previous.equals("END")))) {
        depth++;
      } else if (compound
          && token.equals("END")
          && !script
              .substring(at, Math.min(script.length(), at + 40))
              .matches("(?is)\\s+(IF|WHILE|LOOP|REPEAT|FOR)\\b.*")) {
        depth--;
      }
      previous = token;
    }
  }

  /** Takes a word, a quoted text or one other character. After r, a backslash is no escape. */
  private String token(boolean afterR) {
    int start = at;
    char first = script.charAt(at++);
    if (first == '\'' || first == '"' || first == '`') {
      boolean escapes = first != '`' && !(afterR && Character.isLetter(script.charAt(start - 1)));
      while (at < script.length() && script.charAt(at) != first) {
        at += escapes && script.charAt(at) == '\\' ? 2 : 1;
      }
      at = Math.min(script.length(), at + 1);
    } else if (Character.isJavaIdentifierPart(first)) {
      while (at < script.length() && Character.isJavaIdentifierPart(script.charAt(at))) {
        at++;
      }
    }
    return script.substring(start, at);
  }

  /** Skips spaces and comments, and says whether anything is left. */
  private boolean skipBlank() {
    int depth = 0;
    for (int opened = at; at < script.length(); at++) {
      if (script.startsWith("/*", at)) {
        opened = depth++ == 0 ? at : opened;
        at++;
      } else if (depth > 0 && script.startsWith("*/", at)) {
        depth--;
        at++;
      } else if (depth == 0 && script.startsWith("--", at)) {
        at = script.indexOf('\n', at) < 0 ? script.length() - 1 : script.indexOf('\n', at);
      } else if (depth == 0 && !Character.isWhitespace(script.charAt(at))) {
        return true;
      }
      if (depth > 0 && at >= script.length() - 1) {
        throw new IllegalArgumentException(
            "the comment on line "
                + (1 + CharMatcher.is('\n').countIn(script.subSequence(0, opened)))
                + " is never closed.");
      }
    }
    return false;
  }
}
