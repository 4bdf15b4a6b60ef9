package dev.kindling.internal.verbs;

import dev.kindling.internal.plan.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** The tokens of some SQL text, and how its brackets pair. Ranges exclude their end. */
final class SqlScanner {
  record Range(int from, int to) {
    int size() {
      return to - from;
    }
  }

  private static final SqlToken NOTHING = new SqlToken(SqlToken.Kind.SYMBOL, "", "");
  private static final Set<String> QUERIES = Set.of("select", "with", "from", "values", "table");

  /** Deeper text is left to the server, since reading it takes one call for each level. */
  private static final int MAX_NESTING = 200;

  private final List<SqlToken> tokens;
  private final int[] closers;
  private final boolean balanced;

  SqlScanner(String sql) {
    tokens = SqlToken.of(sql);
    closers = new int[tokens.size()];
    Arrays.fill(closers, -1);
    Deque<Integer> open = new ArrayDeque<>();
    boolean fits = true;
    for (int i = 0; i < tokens.size() && fits; i++) {
      if (is(i, "(") || is(i, "[")) {
        open.push(i);
        fits = open.size() <= MAX_NESTING;
      } else if (is(i, ")") || is(i, "]")) {
        fits = !open.isEmpty();
        if (fits) {
          closers[open.pop()] = i;
        }
      }
    }
    balanced = fits && open.isEmpty() && !tokens.isEmpty();
  }

  boolean isBalanced() {
    return balanced;
  }

  Range all() {
    return new Range(0, tokens.size());
  }

  SqlToken token(int position) {
    return position >= 0 && position < tokens.size() ? tokens.get(position) : NOTHING;
  }

  String keyword(int position) {
    return token(position).keyword();
  }

  /** Whether these words or symbols stand in turn from a position on. */
  boolean is(int position, String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (!keyword(position + i).equals(keywords[i])) {
        return false;
      }
    }
    return true;
  }

  /** What lies between the bracket at a position and its partner. */
  Range inside(int opener) {
    return new Range(opener + 1, closers[opener]);
  }

  /** The position after a token or, if it is a bracket, after its partner. */
  int after(int position) {
    return Math.max(position, closers[position]) + 1;
  }

  boolean isSubquery(int position) {
    SqlToken next = token(position + 2);
    boolean isColumn =
        next.kind() == SqlToken.Kind.SYMBOL && !Set.of("(", "*", "-").contains(next.text());
    return is(position, "(") && QUERIES.contains(keyword(position + 1)) && !isColumn;
  }

  /** The first position of these keywords outside brackets, or the range's end. */
  int find(Range range, String... keywords) {
    int at = range.from();
    while (at < range.to() && !is(at, keywords)) {
      at = after(at);
    }
    return Math.min(at, range.to());
  }

  /** The parts between the commas that are outside brackets. */
  List<Range> split(Range range) {
    List<Range> parts = new ArrayList<>();
    int from = range.from();
    while (from < range.to()) {
      int comma = find(new Range(from, range.to()), ",");
      parts.add(new Range(from, comma));
      from = comma + 1;
    }
    return parts;
  }

  String text(Range range) {
    StringBuilder text = new StringBuilder();
    for (int i = range.from(); i < range.to(); i++) {
      text.append(i == range.from() ? "" : token(i).gap()).append(token(i).text());
    }
    return text.toString();
  }
}
