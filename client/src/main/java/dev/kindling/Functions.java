package dev.kindling;

import com.google.common.collect.Lists;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.WindowSpec;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.verbs.Joins;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions and selectors; meant for a static import. Functions have Spark SQL's names and
 * meanings, and {@link #call} reaches all that are not here. A parameter of type Object takes an
 * Expr or a Java value.
 */
public final class Functions {
  private Functions() {}

  // Columns, values and any function

  /**
   * The column of this name. Dots and backticks are part of the name; for a field, use {@link
   * Expr#get}.
   */
  public static Expr col(String name) {
    return new Expr(Expressions.column(name));
  }

  /** A Java value, of any class that a {@link dev.kindling.frame.Column} takes. */
  public static Expr lit(@Nullable Object value) {
    return new Expr(Expr.expression(value));
  }

  /**
   * An expression in Spark SQL. Its aggregates, window functions and random functions mean what
   * they mean as methods. Do not build the text from users' input: use {@link #lit}.
   */
  public static Expr expr(String sql) {
    return new Expr(Expression.Sql.of(sql));
  }

  /** Any Spark function by name. Each argument is an Expr or a Java value. */
  public static Expr call(String function, @Nullable Object... arguments) {
    return new Expr(Expressions.call(function, Expr.expressions(Arrays.asList(arguments))));
  }

  /** In a join's condition, a column of the table on which the verb is called. */
  public static Expr left(String name) {
    return new Expr(new Symbolic.Side(true, name));
  }

  /** In a join's condition, a column of the other table. */
  public static Expr right(String name) {
    return new Expr(new Symbolic.Side(false, name));
  }

  /** A join by equal keys or, given none, by all shared columns; see {@link JoinBy#suffixes}. */
  public static JoinBy joinBy(String... keys) {
    return new JoinBy(List.of(keys), null, Joins.Suffixes.DEFAULT);
  }

  /** A join by a condition; see {@link JoinBy#suffixes}. */
  public static JoinBy joinBy(Expr condition) {
    return new JoinBy(List.of(), condition.expression(), Joins.Suffixes.DEFAULT);
  }

  /** A column as a descending sort key. */
  public static Expr desc(String name) {
    return col(name).desc();
  }

  // Selectors

  /** All columns. */
  public static Selector everything() {
    return Selector.byName(name -> true);
  }

  /** These columns, in this order. Each must exist. */
  public static Selector columns(String... names) {
    return new Selector(
        (existing, schema) -> {
          for (String name : names) {
            if (!existing.contains(name)) {
              throw new IllegalArgumentException(Names.unknownColumn(name, existing));
            }
          }
          return List.of(names);
        });
  }

  /** The columns whose names begin with the text. Case matters. */
  public static Selector startsWith(String prefix) {
    return Selector.byName(name -> name.startsWith(prefix));
  }

  /** The columns whose names end with the text. */
  public static Selector endsWith(String suffix) {
    return Selector.byName(name -> name.endsWith(suffix));
  }

  /** The columns whose names hold the text. */
  public static Selector contains(String part) {
    return Selector.byName(name -> name.contains(part));
  }

  /** The columns in whose names a regular expression is found. */
  public static Selector matches(String regex) {
    return Selector.byName(Pattern.compile(regex).asPredicate());
  }

  /** The columns whose types pass a test, such as {@code DataType::isNumeric}. */
  public static Selector where(Predicate<DataType> test) {
    return new Selector(
        (names, schema) ->
            schema.get().fields().stream()
                .filter(field -> Calls.users(() -> test.test(field.type())))
                .map(Field::name)
                .toList());
  }

  /** The columns of a type, given in Spark DDL. */
  public static Selector ofType(String type) {
    return where(Calls.named("ofType", () -> DataType.parse(type))::equals);
  }

  /** The columns that a selector does not choose. */
  public static Selector not(Selector selector) {
    return selector.not();
  }

  /**
   * A function of each selected column but the grouping ones, under its own name or, with {@code
   * as("{col}_mean")}, a new one.
   */
  public static Expr across(Selector selector, UnaryOperator<Expr> function) {
    return each(selector, function, null);
  }

  /** Whether a condition holds for any selected column. */
  public static Expr ifAny(Selector selector, UnaryOperator<Expr> condition) {
    return each(selector, condition, "or");
  }

  /** Whether a condition holds for all selected columns. */
  public static Expr ifAll(Selector selector, UnaryOperator<Expr> condition) {
    return each(selector, condition, "and");
  }

  // Conditions

  /** The opposite of a condition. */
  public static Expr not(Expr condition) {
    return condition.not();
  }

  /** One value where the condition is true, and the other where it is false or null. */
  public static Expr ifElse(Expr condition, @Nullable Object yes, @Nullable Object no) {
    return call("if", condition, yes, no);
  }

  /** The value after the first true condition; a last value with no condition is the default. */
  public static Expr caseWhen(@Nullable Object... conditionsAndValues) {
    return call("when", conditionsAndValues);
  }

  /** The first value that is not null. */
  public static Expr coalesce(@Nullable Object... values) {
    return call("coalesce", values);
  }

  /** Null where the two are equal, else the first. */
  public static Expr nullIf(Expr x, Object value) {
    return call("nullif", x, value);
  }

  /** The greatest of the values in a row, skipping nulls. */
  public static Expr greatest(Object... values) {
    return call("greatest", values);
  }

  /** The least of the values in a row, skipping nulls. */
  public static Expr least(Object... values) {
    return call("least", values);
  }

  // Maths

  /** The absolute value. */
  public static Expr abs(Expr x) {
    return call("abs", x);
  }

  /** -1, 0 or 1, by the sign. */
  public static Expr signum(Expr x) {
    return call("signum", x);
  }

  /** The greatest whole number not above. */
  public static Expr floor(Expr x) {
    return call("floor", x);
  }

  /** The least whole number not below. */
  public static Expr ceil(Expr x) {
    return call("ceil", x);
  }

  /** Rounded to some digits after the point, halves away from zero. */
  public static Expr round(Expr x, int digits) {
    return call("round", x, digits);
  }

  /** Rounded to some digits after the point, halves to even as in R. */
  public static Expr bround(Expr x, int digits) {
    return call("bround", x, digits);
  }

  /** The square root. */
  public static Expr sqrt(Expr x) {
    return call("sqrt", x);
  }

  /** The power. */
  public static Expr pow(Expr x, Object exponent) {
    return call("pow", x, exponent);
  }

  /** The power of e. */
  public static Expr exp(Expr x) {
    return call("exp", x);
  }

  /** The natural logarithm. */
  public static Expr log(Expr x) {
    return call("ln", x);
  }

  /** The logarithm to base 10. */
  public static Expr log10(Expr x) {
    return call("log10", x);
  }

  /** As {@link #rand(long)}, with a seed that is chosen when a verb is given this. */
  public static Expr rand() {
    return call("rand");
  }

  /** A random number from 0 to below 1. A row keeps its number in every query on the table. */
  public static Expr rand(long seed) {
    return call("rand", seed);
  }

  // Text

  /** The number of characters. */
  public static Expr length(Expr text) {
    return call("length", text);
  }

  /** In lower case. */
  public static Expr lower(Expr text) {
    return call("lower", text);
  }

  /** In upper case. */
  public static Expr upper(Expr text) {
    return call("upper", text);
  }

  /** Without spaces at either end. */
  public static Expr trim(Expr text) {
    return call("trim", text);
  }

  /** Some characters from a position, counted from 1 or, if negative, from the end. */
  public static Expr substring(Expr text, int position, int length) {
    return call("substring", text, position, length);
  }

  /** Texts or arrays end to end; null if any is null. */
  public static Expr concat(Object... parts) {
    return call("concat", parts);
  }

  /** Texts with a separator between them, skipping nulls. */
  public static Expr concatWs(String separator, Object... parts) {
    return call("concat_ws", Lists.asList(separator, parts).toArray());
  }

  /** With every occurrence of a text replaced. */
  public static Expr replace(Expr text, Object search, Object replacement) {
    return call("replace", text, search, replacement);
  }

  /** With every match of a regular expression replaced. */
  public static Expr regexpReplace(Expr text, String regex, String replacement) {
    return call("regexp_replace", text, regex, replacement);
  }

  /** A group of the first match, or the empty text. */
  public static Expr regexpExtract(Expr text, String regex, int group) {
    return call("regexp_extract", text, regex, group);
  }

  /** The array of the parts between matches. */
  public static Expr split(Expr text, String regex) {
    return call("split", text, regex);
  }

  /** Padded on the left, or cut, to a length. */
  public static Expr lpad(Expr text, int length, String padding) {
    return call("lpad", text, length, padding);
  }

  /** Padded on the right, or cut, to a length. */
  public static Expr rpad(Expr text, int length, String padding) {
    return call("rpad", text, length, padding);
  }

  // Dates and times. Timestamps are read in the session's time zone.

  /** The year. */
  public static Expr year(Expr date) {
    return call("year", date);
  }

  /** The month, from 1. */
  public static Expr month(Expr date) {
    return call("month", date);
  }

  /** The day of the month. */
  public static Expr day(Expr date) {
    return call("day", date);
  }

  /** The day of the week, from 1 for Sunday. */
  public static Expr dayOfWeek(Expr date) {
    return call("dayofweek", date);
  }

  /** The hour. */
  public static Expr hour(Expr time) {
    return call("hour", time);
  }

  /** The minute. */
  public static Expr minute(Expr time) {
    return call("minute", time);
  }

  /** The second. */
  public static Expr second(Expr time) {
    return call("second", time);
  }

  /** Today. */
  public static Expr currentDate() {
    return call("current_date");
  }

  /** The moment at which the query starts. */
  public static Expr currentTimestamp() {
    return call("current_timestamp");
  }

  /** The date in a text, by a pattern such as {@code dd/MM/yyyy}. */
  public static Expr toDate(Expr text, String pattern) {
    return call("to_date", text, pattern);
  }

  /** The timestamp in a text, by a pattern. */
  public static Expr toTimestamp(Expr text, String pattern) {
    return call("to_timestamp", text, pattern);
  }

  /** A date or timestamp as text, by a pattern. */
  public static Expr dateFormat(Expr time, String pattern) {
    return call("date_format", time, pattern);
  }

  /** The date some days later. */
  public static Expr dateAdd(Expr date, Object days) {
    return call("date_add", date, days);
  }

  /** The date some months later. */
  public static Expr addMonths(Expr date, Object months) {
    return call("add_months", date, months);
  }

  /** The days from start to end. */
  public static Expr dateDiff(Expr end, Object start) {
    return call("datediff", end, start);
  }

  /** The start of the year, month, week, day, hour or other unit. */
  public static Expr dateTrunc(String unit, Expr time) {
    return call("date_trunc", unit, time);
  }

  // Aggregates. They skip nulls.

  /** The number of rows. */
  public static Expr n() {
    return call("count", 1);
  }

  /** The number of values. */
  public static Expr count(Expr x) {
    return call("count", x);
  }

  /** The number of rows where the condition is true. */
  public static Expr countIf(Expr condition) {
    return call("count_if", condition);
  }

  /** The number of different values. */
  public static Expr countDistinct(Expr x) {
    return new Expr(new Expression.Call("count", true, List.of(x.expression())));
  }

  /** The sum; null if there are no values. */
  public static Expr sum(Expr x) {
    return call("sum", x);
  }

  /** The mean. */
  public static Expr mean(Expr x) {
    return call("mean", x);
  }

  /** The exact median. It may roll over a window's frame. */
  public static Expr median(Expr x) {
    return call("median", x);
  }

  /** The exact quantile, interpolated as R does by default. */
  public static Expr percentile(Expr x, double fraction) {
    return call("percentile", x, fraction);
  }

  /** The least value. */
  public static Expr min(Expr x) {
    return call("min", x);
  }

  /** The greatest value. */
  public static Expr max(Expr x) {
    return call("max", x);
  }

  /** The sample's standard deviation. */
  public static Expr stddev(Expr x) {
    return call("stddev", x);
  }

  /** The sample's variance. */
  public static Expr variance(Expr x) {
    return call("variance", x);
  }

  /** Pearson's correlation. */
  public static Expr corr(Expr x, Expr y) {
    return call("corr", x, y);
  }

  /** Whether any is true. */
  public static Expr any(Expr condition) {
    return call("bool_or", condition);
  }

  /** Whether all are true. */
  public static Expr all(Expr condition) {
    return call("bool_and", condition);
  }

  /** The first row's value, null or not, in the table's order. */
  public static Expr first(Expr x) {
    return call("first", x);
  }

  /** The last row's value, null or not, in the table's order. */
  public static Expr last(Expr x) {
    return call("last", x);
  }

  /** The values as an array, in the table's order. */
  public static Expr collectList(Expr x) {
    return call("collect_list", x);
  }

  /** The different values as a sorted array. */
  public static Expr collectSet(Expr x) {
    return call("collect_set", x);
  }

  // Windows. They work within each group, in the table's order or by the given keys.

  /** A window with nothing said yet, for {@link Expr#over}. */
  public static Window window() {
    return new Window(WindowSpec.EMPTY);
  }

  /** 1, 2, 3 and so on. As with all ranks, a row with null or NaN in a given key gets null. */
  public static Expr rowNumber(Expr... by) {
    return ranking("row_number", List.of(), by);
  }

  /** The rank, with gaps after ties. */
  public static Expr rank(Expr... by) {
    return ranking("rank", List.of(), by);
  }

  /** The rank, with no gaps. */
  public static Expr denseRank(Expr... by) {
    return ranking("dense_rank", List.of(), by);
  }

  /** The rank, scaled from 0 to 1. */
  public static Expr percentRank(Expr... by) {
    return ranking("percent_rank", List.of(), by);
  }

  /** The share of rows up to this one and its ties. */
  public static Expr cumeDist(Expr... by) {
    return ranking("cume_dist", List.of(), by);
  }

  /** Which of n equal bands, from 1, the row is in. */
  public static Expr ntile(int n, Expr... by) {
    return ranking("ntile", List.of(n), by);
  }

  /** The value in the row before. */
  public static Expr lag(Expr x) {
    return call("lag", x);
  }

  /** The value some rows before, or another if there is no such row. */
  public static Expr lag(Expr x, int rows, @Nullable Object otherwise) {
    return call("lag", x, rows, otherwise);
  }

  /** The value in the row after. */
  public static Expr lead(Expr x) {
    return call("lead", x);
  }

  /** The value some rows after, or another if there is no such row. */
  public static Expr lead(Expr x, int rows, @Nullable Object otherwise) {
    return call("lead", x, rows, otherwise);
  }

  /** The sum up to and with this row. */
  public static Expr cumSum(Expr x) {
    return running("sum", x);
  }

  /** The mean up to and with this row. */
  public static Expr cumMean(Expr x) {
    return running("mean", x);
  }

  /** The least value up to and with this row. */
  public static Expr cumMin(Expr x) {
    return running("min", x);
  }

  /** The greatest value up to and with this row. */
  public static Expr cumMax(Expr x) {
    return running("max", x);
  }

  // Arrays, maps and structs

  /** An array. */
  public static Expr array(@Nullable Object... elements) {
    return call("array", elements);
  }

  /** A map, from keys and values in turn. */
  public static Expr map(@Nullable Object... keysAndValues) {
    return call("map", keysAndValues);
  }

  /** A struct, whose fields take the names of the expressions. */
  public static Expr struct(Object... fields) {
    return call("struct", fields);
  }

  /** The number of elements or entries. */
  public static Expr size(Expr collection) {
    return call("size", collection);
  }

  /** A map's value by key, or an array's element by position from 1. */
  public static Expr elementAt(Expr collection, Object key) {
    return call("element_at", collection, key);
  }

  /** Whether the array holds the value. */
  public static Expr arrayContains(Expr array, Object value) {
    return call("array_contains", array, value);
  }

  /** The array without repeats. */
  public static Expr arrayDistinct(Expr array) {
    return call("array_distinct", array);
  }

  /** The array in order, with nulls last. */
  public static Expr arraySort(Expr array) {
    return call("array_sort", array);
  }

  /** The elements as one text. */
  public static Expr arrayJoin(Expr array, String separator) {
    return call("array_join", array, separator);
  }

  /** The keys as an array. */
  public static Expr mapKeys(Expr map) {
    return call("map_keys", map);
  }

  /** The values as an array. */
  public static Expr mapValues(Expr map) {
    return call("map_values", map);
  }

  /** The array of a function of each element. */
  public static Expr transform(Expr array, UnaryOperator<Expr> function) {
    return higherOrder("transform", array, function);
  }

  /** The elements that meet a condition. */
  public static Expr arrayFilter(Expr array, UnaryOperator<Expr> function) {
    return higherOrder("filter", array, function);
  }

  /** Whether any element meets a condition. */
  public static Expr exists(Expr array, UnaryOperator<Expr> function) {
    return higherOrder("exists", array, function);
  }

  private static Expr each(
      Selector selector, UnaryOperator<Expr> function, @Nullable String joinedBy) {
    return new Expr(new Symbolic.Across(selector.selection(), Expr.deferred(function), joinedBy));
  }

  private static Expr ranking(String function, List<Object> arguments, Expr[] keys) {
    return new Expr(
        new Symbolic.Ranking(
            function, Expr.expressions(arguments), Expr.expressions(List.of(keys))));
  }

  private static Expr running(String function, Expr x) {
    return new Expr(new Symbolic.Running(function, x.expression()));
  }

  private static Expr higherOrder(String name, Expr array, UnaryOperator<Expr> function) {
    Expression lambda =
        Expressions.lambda(element -> function.apply(new Expr(element)).expression());
    return new Expr(Expressions.call(name, array.expression(), lambda));
  }
}
