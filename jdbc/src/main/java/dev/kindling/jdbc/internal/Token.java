package dev.kindling.jdbc.internal;

import com.google.common.base.Ascii;

/**
 * One word, name, string, parameter marker or symbol of a statement.
 *
 * @param gap the white space and comments before it
 * @param parameter for a marker, its place among the statement's markers, from 0
 */
record Token(Kind kind, String gap, String text, int parameter) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    MARKER,
    SYMBOL
  }

  /** The word or symbol in lower case. For any other token, the empty text. */
  String keyword() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? Ascii.toLowerCase(text) : "";
  }

  boolean is(String keyword) {
    return keyword().equals(keyword);
  }

  boolean isMarker() {
    return kind == Kind.MARKER;
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  String name() {
    return kind == Kind.QUOTED_NAME
        ? text.substring(1, text.length() - 1).replace("``", "`")
        : text;
  }

  Token withGap(String changed) {
    return new Token(kind, changed, text, parameter);
  }
}
