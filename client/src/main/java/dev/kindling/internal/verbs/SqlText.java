package dev.kindling.internal.verbs;

import com.google.common.primitives.Ints;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Sql;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.SqlToken;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.verbs.SqlScanner.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SQL expression just far enough that it means what the same expression means as methods.
 * It takes out the calls that depend on groups, order or a seed, and spells out each star. The rest
 * stays text, and the server's parser is the judge of it.
 */
final class SqlText {
  /** The keywords that cannot change what a name beside them means. */
  private static final Set<String> OPERATORS =
      Set.of(
          "and", "between", "case", "div", "else", "end", "false", "ilike", "in", "is", "like",
          "not", "null", "or", "rlike", "then", "true", "when");

  /** The functions that look at the names of their arguments, or take a word that is no column. */
  private static final Set<String> NAMING =
      Set.of(
          "arrays_zip",
          "cast",
          "date_add",
          "date_diff",
          "dateadd",
          "datediff",
          "extract",
          "identifier",
          "struct",
          "timediff",
          "timestampadd",
          "timestampdiff",
          "try_cast");

  private final SqlScanner sql;
  private final List<String> columns;
  private final Function<String, @Nullable String> lookUp;
  private final SqlCalls calls;

  /**
   * @param columns what a star stands for
   * @param lookUp the column that a name means in SQL, if any
   */
  SqlText(String text, List<String> columns, Function<String, @Nullable String> lookUp) {
    this.sql = new SqlScanner(text);
    this.columns = columns;
    this.lookUp = lookUp;
    this.calls = new SqlCalls(sql, this);
  }

  /** The name that ends the text after AS, if any. */
  @Nullable String alias() {
    int end = sql.all().to();
    boolean named =
        sql.isBalanced() && end > 2 && sql.is(end - 2, "as") && sql.token(end - 1).isName();
    return named ? sql.token(end - 1).name() : null;
  }

  /** The expression, without its alias. */
  Expression read(String original) {
    if (!sql.isBalanced()) {
      return unread(original);
    }
    int end = sql.all().to();
    if (alias() != null) {
      return read(new Range(0, end - 2));
    }
    if (sql.find(sql.all(), "as", "(") < end
        || (sql.keyword(0).startsWith("posexplode") && sql.is(1, "("))) {
      throw new IllegalArgumentException(
          original
              + " makes several columns, which an expression cannot. Make an array of structs, then use explode and unnest.");
    }
    boolean placesNulls = sql.is(end - 2, "nulls", "first") || sql.is(end - 2, "nulls", "last");
    int keyEnd = placesNulls ? end - 2 : end;
    boolean directed =
        (sql.is(keyEnd - 1, "asc") || sql.is(keyEnd - 1, "desc")) && endsValue(keyEnd - 2);
    Expression value = read(new Range(0, directed ? keyEnd - 1 : keyEnd));
    return directed || placesNulls
        ? new Expression.SortKey(
            value, directed && sql.is(keyEnd - 1, "desc"), placesNulls && sql.is(end - 1, "first"))
        : value;
  }

  private boolean endsValue(int at) {
    return isOperand(at) || Set.of(")", "]", "end", "null").contains(sql.keyword(at));
  }

  /** The text as it is, with every column that it may name. */
  Sql unread(String text) {
    List<Expression> mentions = new ArrayList<>();
    for (SqlToken token : SqlToken.of(text)) {
      String column = token.isName() ? lookUp.apply(token.name()) : null;
      if (column != null) {
        mentions.add(Expressions.column(column));
      }
    }
    return new Sql(text, List.of(text), List.of(), mentions, false);
  }

  /** The columns that the whole text stands for if it is a star, with any EXCEPT. */
  @Nullable List<String> star() {
    return sql.isBalanced() && starEnd(0, sql.all()) == sql.all().to() ? starColumns(0) : null;
  }

  /** The path before the star, if the whole text is one such as {@code s.*}. */
  @Nullable List<String> starredPath() {
    int end = sql.all().to();
    List<String> path = new ArrayList<>();
    for (int at = 0; at < end - 1; at += 2) {
      if (!sql.token(at).isName() || !sql.is(at + 1, ".")) {
        return null;
      }
      path.add(sql.token(at).name());
    }
    return end > 2 && end % 2 == 1 && sql.is(end - 1, "*") ? path : null;
  }

  /** Where a star that stands for columns ends, or -1 if there is none at this position. */
  private int starEnd(int at, Range range) {
    boolean begins =
        at == range.from() || Set.of("(", ",", "distinct").contains(sql.keyword(at - 1));
    if (!begins || !sql.is(at, "*")) {
      return -1;
    }
    return sql.is(at + 1, "except", "(") ? sql.after(at + 2) : at + 1;
  }

  private List<String> starColumns(int at) {
    List<String> kept = new ArrayList<>(columns);
    if (sql.is(at + 1, "except", "(")) {
      for (Range part : sql.split(sql.inside(at + 2))) {
        String name = part.size() == 1 ? sql.token(part.from()).name() : sql.text(part);
        String column = lookUp.apply(name);
        if (column == null) {
          throw new IllegalArgumentException(Names.unknownColumn(name, columns));
        }
        kept.remove(column);
      }
    }
    return kept;
  }

  /** The arguments of a call, with a column for each that a star stands for. */
  List<Expression> arguments(Range range) {
    List<Expression> arguments = new ArrayList<>();
    for (Range part : sql.split(range)) {
      if (starEnd(part.from(), part) == part.to()) {
        arguments.addAll(Expressions.columns(starColumns(part.from())));
      } else {
        arguments.add(read(part));
      }
    }
    return arguments;
  }

  Expression read(Range range) {
    String text = sql.text(range);
    if (text.matches("-?\\d{1,18}[lL]?")) {
      // A seed, a count or a bound must be known here as the number that it is.
      Integer small = Ints.tryParse(text);
      return small != null
          ? Expressions.literal(small)
          : Expressions.literal(Long.parseLong(text.replaceFirst("[lL]", "")));
    }
    Sql template = template(range, range.from());
    boolean onlyHole = template.holes().size() == 1 && String.join("", template.pieces()).isEmpty();
    return onlyHole ? template.holes().get(0) : template;
  }

  /** The text with holes. Calls that begin before {@code firstHole} stay in the text. */
  Sql template(Range range, int firstHole) {
    Template out = new Template(firstHole == range.from());
    int lambdaEnd = -1;
    int at = range.from();
    while (at < range.to()) {
      SqlToken token = sql.token(at);
      out.text(at == range.from() ? "" : token.gap());
      int starEnd = starEnd(at, range);
      SqlCalls.Found call = at >= firstHole ? calls.at(at, range.to(), at < lambdaEnd) : null;
      if (call != null) {
        out.hole(call.value());
        at = call.end();
      } else if (sql.isSubquery(at)) {
        Sql query = unread(sql.text(new Range(at, sql.after(at))));
        out.closed = false;
        out.mentions.addAll(query.mentions());
        out.text(query.text());
        at = sql.after(at);
      } else if (starEnd >= 0 && !sql.is(at - 2, "count", "(")) {
        List<String> names = starColumns(at);
        out.closed = false;
        out.mentions.addAll(Expressions.columns(names));
        out.text(names.stream().map(Identifiers::inSql).collect(Collectors.joining(", ")));
        at = starEnd;
      } else {
        if (sql.is(at, "->")) {
          lambdaEnd = Math.max(lambdaEnd, argumentEnd(at, range.to()));
        }
        copy(at, range, out);
        at++;
      }
    }
    return out.build(sql.text(range));
  }

  private int argumentEnd(int from, int limit) {
    int at = from;
    while (at < limit && !sql.is(at, ",") && !sql.is(at, ")")) {
      at = sql.after(at);
    }
    return at;
  }

  private void copy(int at, Range range, Template out) {
    SqlToken token = sql.token(at);
    boolean isField = sql.is(at - 1, ".");
    if (!token.isName() || isField) {
      out.closed &= !Set.of("->", "=>", ":").contains(token.keyword()) && !isRow(at);
      out.closed &= !(isField && (sql.is(at, "*") || sql.is(at + 1, "(")));
      out.text(token.text());
      return;
    }
    if (sql.is(at + 1, "(") && !OPERATORS.contains(token.keyword())) {
      out.closed &= !NAMING.contains(token.keyword());
      out.text(token.text());
      return;
    }
    String column = lookUp.apply(token.name());
    if (column == null) {
      out.closed &= OPERATORS.contains(token.keyword());
      out.text(token.text());
    } else {
      boolean mayBeKeyword =
          OPERATORS.contains(token.keyword())
              || (at > range.from() && isOperand(at - 1))
              || (at + 1 < range.to() && isOperand(at + 1));
      out.closed &= !mayBeKeyword;
      out.column(column, token.text());
    }
  }

  /** Two operands never stand side by side, so one of such a pair is a keyword. */
  private boolean isOperand(int at) {
    SqlToken token = sql.token(at);
    return token.kind() != SqlToken.Kind.SYMBOL && !OPERATORS.contains(token.keyword());
  }

  /** Whether a bracket makes a struct, whose fields take the names of its columns. */
  private boolean isRow(int at) {
    boolean isList = isOperand(at - 1) || sql.is(at - 1, "in");
    return sql.is(at, "(") && !isList && sql.split(sql.inside(at)).size() > 1;
  }

  /** Collects text and holes. Columns become holes only if no part of the text is in doubt. */
  private static final class Template {
    private record Part(String text, @Nullable Expression value, boolean isColumn) {}

    private final List<Part> parts = new ArrayList<>();
    final List<Expression> mentions = new ArrayList<>();
    boolean closed;

    Template(boolean closed) {
      this.closed = closed;
    }

    void text(String text) {
      parts.add(new Part(text, null, false));
    }

    void hole(Expression value) {
      parts.add(new Part("", value, false));
    }

    void column(String name, String text) {
      parts.add(new Part(text, Expressions.column(name), true));
    }

    Sql build(String original) {
      List<String> pieces = new ArrayList<>();
      List<Expression> holes = new ArrayList<>();
      StringBuilder piece = new StringBuilder();
      for (Part part : parts) {
        Expression value = part.value();
        if (value != null && (closed || !part.isColumn())) {
          pieces.add(piece.toString());
          piece.setLength(0);
          holes.add(value);
        } else {
          piece.append(part.text());
          if (value != null) {
            mentions.add(value);
          }
        }
      }
      pieces.add(piece.toString());
      return new Sql(original, pieces, holes, mentions.stream().distinct().toList(), closed);
    }
  }
}
