package dev.kindling.jdbc.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Finds its way about a list of tokens. */
final class Tokens {
  private Tokens() {}

  /** The keyword at a place, or the empty text if the place is outside the list. */
  static String keywordAt(List<Token> tokens, int at) {
    return at >= 0 && at < tokens.size() ? tokens.get(at).keyword() : "";
  }

  /** The place of what closes the bracket or brace at {@code open}, or -1. */
  static int closing(List<Token> tokens, int open) {
    String opener = tokens.get(open).text();
    String closer = opener.equals("{") ? "}" : ")";
    int depth = 0;
    for (int at = open; at < tokens.size(); at++) {
      if (tokens.get(at).is(opener)) {
        depth++;
      } else if (tokens.get(at).is(closer) && --depth == 0) {
        return at;
      }
    }
    return -1;
  }

  /** The tokens outside all brackets, and the outermost brackets themselves. */
  static List<Token> outermost(List<Token> tokens) {
    List<Token> outer = new ArrayList<>();
    int depth = 0;
    for (Token token : tokens) {
      depth -= token.is(")") ? 1 : 0;
      if (depth <= 0) {
        outer.add(token);
      }
      depth += token.is("(") ? 1 : 0;
    }
    return outer;
  }

  /** The parts between the commas that are outside all brackets. */
  static List<List<Token>> split(List<Token> tokens) {
    List<List<Token>> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.is("(")) {
        depth++;
      } else if (token.is(")")) {
        depth--;
      } else if (depth == 0 && token.is(",")) {
        parts.add(tokens.subList(start, at));
        start = at + 1;
      }
    }
    if (!tokens.isEmpty()) {
      parts.add(tokens.subList(start, tokens.size()));
    }
    return parts;
  }

  /** The parts of the dotted name that begins at a place. It takes {@code 2n - 1} tokens. */
  static List<String> nameAt(List<Token> tokens, int start) {
    List<String> parts = new ArrayList<>();
    for (int at = start; at < tokens.size() && tokens.get(at).isName(); at += 2) {
      parts.add(tokens.get(at).name());
      if (!keywordAt(tokens, at + 1).equals(".")) {
        break;
      }
    }
    return parts;
  }

  /** The text of some tokens, with each marker as the function spells it. */
  static String text(List<Token> tokens, Function<Token, String> marker) {
    StringBuilder out = new StringBuilder();
    for (Token token : tokens) {
      out.append(token.gap()).append(token.isMarker() ? marker.apply(token) : token.text());
    }
    return out.toString();
  }
}
