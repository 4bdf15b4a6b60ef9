package dev.kindling;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.JoinKind;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.SetKind;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.task.Job.Shape;
import dev.kindling.internal.task.RecordAdapter;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.verbs.Applies;
import dev.kindling.internal.verbs.ColumnVerbs;
import dev.kindling.internal.verbs.Joins;
import dev.kindling.internal.verbs.Pivots;
import dev.kindling.internal.verbs.Profiles;
import dev.kindling.internal.verbs.RowVerbs;
import dev.kindling.internal.verbs.Samples;
import dev.kindling.internal.verbs.SetVerbs;
import dev.kindling.internal.verbs.Sources;
import dev.kindling.internal.verbs.Summaries;
import dev.kindling.internal.verbs.TableState;
import dev.kindling.udf.BatchFunction;
import dev.kindling.udf.CogroupFunction;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import dev.kindling.udf.RecordFunction;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows on the cluster, and dplyr's verbs for them. Lazy, immutable and thread-safe: a verb checks
 * its column names and gives a new table, and nothing runs until a result is asked for.
 *
 * <p>Unless a verb says otherwise it keeps the groups of {@link #groupBy} and the order of {@link
 * #arrange}. A verb that is misused throws {@link QueryException}.
 */
public final class Table {
  private static final int SHOWN_ROWS = 20;

  private final Session session;
  private final TableState state;

  Table(Sources.Opened source) {
    this(source.session(), source.state());
  }

  private Table(Session session, TableState state) {
    this.session = session;
    this.state = state;
  }

  private Table verb(String name, Supplier<TableState> step) {
    return new Table(session, Calls.named(name, step));
  }

  // Columns

  /** Keeps these columns, in this order, and any grouping columns. */
  public Table select(String... names) {
    return select(Functions.columns(names));
  }

  /** Keeps the selected columns, and any grouping columns. */
  public Table select(Selector selector) {
    return verb("select", () -> ColumnVerbs.select(state, selector.selection()));
  }

  /** Keeps only these computed columns, and any grouping columns. */
  public Table select(Expr first, Expr... more) {
    return verb(
        "select", () -> ColumnVerbs.select(state, Expr.expressions(Lists.asList(first, more))));
  }

  /** Removes columns. */
  public Table drop(String... names) {
    return drop(Functions.columns(names));
  }

  /** Removes the selected columns. */
  public Table drop(Selector selector) {
    return verb("drop", () -> ColumnVerbs.drop(state, selector.selection()));
  }

  /** Gives the column {@code from} the name {@code to}. */
  public Table rename(String from, String to) {
    return verb(
        "rename",
        () -> {
          state.require(from);
          return ColumnVerbs.rename(state, name -> name.equals(from) ? to : name);
        });
  }

  /** Gives every column the name that a function makes of its old one. */
  public Table rename(UnaryOperator<String> newName) {
    return verb(
        "rename", () -> ColumnVerbs.rename(state, name -> Calls.users(() -> newName.apply(name))));
  }

  /** Moves columns to the front. */
  public Table relocate(String... names) {
    return relocate(Functions.columns(names));
  }

  /** Moves the selected columns to the front. */
  public Table relocate(Selector selector) {
    return verb("relocate", () -> ColumnVerbs.relocate(state, selector.selection(), null, false));
  }

  /** Moves the selected columns to just before another. */
  public Table relocateBefore(Selector selector, String anchor) {
    return verb(
        "relocateBefore", () -> ColumnVerbs.relocate(state, selector.selection(), anchor, false));
  }

  /** Moves the selected columns to just after another. */
  public Table relocateAfter(Selector selector, String anchor) {
    return verb(
        "relocateAfter", () -> ColumnVerbs.relocate(state, selector.selection(), anchor, true));
  }

  /** Adds a column at the end, or replaces the one of that name. */
  public Table mutate(String name, Expr value) {
    return mutate(value.as(name));
  }

  /**
   * Adds or replaces columns, named with {@link Expr#as}. Each sees those before it. Aggregates and
   * ranks work within the groups that the call began with or, with no groups, over the whole table.
   */
  public Table mutate(Expr... columns) {
    return verb("mutate", () -> ColumnVerbs.mutate(state, Expr.expressions(List.of(columns))));
  }

  /** Puts a value in place of the nulls and NaNs of a column. It must fit the column's type. */
  public Table replaceNulls(String name, Object value) {
    return replaceNulls(Functions.columns(name), value);
  }

  /**
   * Puts a value in place of the nulls and NaNs of the selected columns. It must fit their types.
   */
  public Table replaceNulls(Selector selector, Object value) {
    return verb("replaceNulls", () -> ColumnVerbs.replaceNulls(state, selector.selection(), value));
  }

  // Rows

  /** Keeps the rows for which all conditions are true. Aggregates and ranks work as in mutate. */
  public Table filter(Expr... conditions) {
    return verb("filter", () -> RowVerbs.filter(state, Expr.expressions(List.of(conditions))));
  }

  /** Removes the rows that have a null or NaN in one of these columns or, given none, in any. */
  public Table dropNulls(String... names) {
    return dropNulls(names.length == 0 ? Functions.everything() : Functions.columns(names));
  }

  /** Removes the rows that have a null or NaN in one of the selected columns. */
  public Table dropNulls(Selector selector) {
    return verb("dropNulls", () -> RowVerbs.dropNulls(state, selector.selection()));
  }

  /** Orders the rows by columns, ascending. */
  public Table arrange(String... names) {
    return verb("arrange", () -> RowVerbs.arrange(state, Expressions.columns(List.of(names))));
  }

  /**
   * Orders the rows, whatever the groups; see {@link Expr#desc}. Nulls and NaN come last in both
   * directions. Ties keep the order of a frame, a range, a file or an earlier arrange, and
   * elsewhere fall the same way in every query.
   */
  public Table arrange(Expr first, Expr... more) {
    return verb(
        "arrange", () -> RowVerbs.arrange(state, Expr.expressions(Lists.asList(first, more))));
  }

  /** Keeps these columns or, given none, all; and of equal rows, one. */
  public Table distinct(String... names) {
    return verb(
        "distinct",
        () -> {
          TableState chosen =
              names.length == 0
                  ? state
                  : ColumnVerbs.select(state, Functions.columns(names).selection());
          return RowVerbs.distinctBy(chosen, chosen.names());
        });
  }

  /** Keeps the first whole row for each value of these columns. */
  public Table distinctBy(String first, String... more) {
    return verb("distinctBy", () -> RowVerbs.distinctBy(state, Lists.asList(first, more)));
  }

  /** Keeps the first rows of the table, whatever the groups. */
  public Table head(int n) {
    return verb("head", () -> RowVerbs.head(state, n));
  }

  /** Keeps the first rows of each group. */
  public Table sliceHead(int n) {
    return verb("sliceHead", () -> RowVerbs.sliceHead(state, n));
  }

  /** Keeps the last rows of each group, in the table's order. */
  public Table sliceTail(int n) {
    return verb("sliceTail", () -> RowVerbs.sliceTail(state, n));
  }

  /** Keeps the n rows of each group with the lowest values, and their ties, in that order. */
  public Table sliceMin(Expr by, int n) {
    return verb("sliceMin", () -> RowVerbs.sliceBy(state, by.asc().expression(), n));
  }

  /** Keeps the n rows of each group with the highest values, and their ties, in that order. */
  public Table sliceMax(Expr by, int n) {
    return verb("sliceMax", () -> RowVerbs.sliceBy(state, by.desc().expression(), n));
  }

  /** Keeps each row with the given probability. Every query on the result sees the same rows. */
  public Table sample(double fraction, long seed) {
    return verb("sample", () -> Samples.sample(state, fraction, seed));
  }

  /** Keeps n random rows of each group, in random order. */
  public Table sampleRows(int n, long seed) {
    return verb("sampleRows", () -> Samples.sampleRows(state, n, seed));
  }

  /**
   * Deals the rows at random into one table for each weight, as in {@code split(42, 0.8, 0.2)}.
   * Each row is in exactly one. A row's chance of a part is that weight's share of their sum.
   */
  public List<Table> split(long seed, double... weights) {
    return Calls.named("split", () -> Samples.split(state, seed, weights)).stream()
        .map(part -> new Table(session, part))
        .toList();
  }

  /**
   * Spreads the rows over n partitions, evenly or by the hash of columns. Forgets any order. A
   * grouped function that follows runs in n tasks.
   */
  public Table repartition(int n, String... by) {
    return verb("repartition", () -> RowVerbs.repartition(state, n, List.of(by)));
  }

  // Groups

  /** Makes later verbs work within groups of equal keys. Replaces any earlier grouping. */
  public Table groupBy(String... keys) {
    return verb("groupBy", () -> state.grouped(List.of(keys)));
  }

  /** Adds columns, as {@link #mutate} does on the whole table, and groups by them. */
  public Table groupBy(Expr first, Expr... more) {
    return verb(
        "groupBy", () -> ColumnVerbs.groupBy(state, Expr.expressions(Lists.asList(first, more))));
  }

  /** Removes the grouping. */
  public Table ungroup() {
    return groupBy();
  }

  /** The grouping columns. */
  public List<String> groups() {
    return state.groups();
  }

  /**
   * One row for each group, in order of the keys, with the keys and these aggregates. Each may use
   * those before it. The result is grouped by all keys but the last.
   */
  public Table summarise(Expr... aggregates) {
    return verb(
        "summarise", () -> Summaries.summarise(state, Expr.expressions(List.of(aggregates))));
  }

  /** The number of rows, as {@code n}, for each value of the groups and these columns, in order. */
  public Table count(String first, String... more) {
    return verb("count", () -> Summaries.countBy(state, Lists.asList(first, more)));
  }

  /** Counts the rows now, whatever the groups. */
  public long count() {
    return Summaries.count(state);
  }

  // Two tables

  /**
   * Pairs the rows with equal keys or, given none, with equal values in all shared columns. Each
   * key appears once; other shared names get {@code _x} and {@code _y}. Null keys match nothing,
   * and a text key against a number is refused.
   */
  public Table innerJoin(Table other, String... keys) {
    return join(JoinKind.INNER, other, Functions.joinBy(keys));
  }

  /** Pairs the rows that meet a condition; see {@link Functions#left}. Equal keys appear once. */
  public Table innerJoin(Table other, Expr condition) {
    return join(JoinKind.INNER, other, Functions.joinBy(condition));
  }

  /** As the other innerJoins, with the suffixes of a {@link JoinBy}. */
  public Table innerJoin(Table other, JoinBy by) {
    return join(JoinKind.INNER, other, by);
  }

  /** As {@link #innerJoin(Table, String...)}, and keeps this table's unmatched rows. */
  public Table leftJoin(Table other, String... keys) {
    return join(JoinKind.LEFT, other, Functions.joinBy(keys));
  }

  /** As {@link #innerJoin(Table, Expr)}, and keeps this table's unmatched rows. */
  public Table leftJoin(Table other, Expr condition) {
    return join(JoinKind.LEFT, other, Functions.joinBy(condition));
  }

  /** As the other leftJoins, with the suffixes of a {@link JoinBy}. */
  public Table leftJoin(Table other, JoinBy by) {
    return join(JoinKind.LEFT, other, by);
  }

  /** As {@link #innerJoin(Table, String...)}, and keeps the other table's unmatched rows. */
  public Table rightJoin(Table other, String... keys) {
    return join(JoinKind.RIGHT, other, Functions.joinBy(keys));
  }

  /** As {@link #innerJoin(Table, Expr)}, and keeps the other table's unmatched rows. */
  public Table rightJoin(Table other, Expr condition) {
    return join(JoinKind.RIGHT, other, Functions.joinBy(condition));
  }

  /** As the other rightJoins, with the suffixes of a {@link JoinBy}. */
  public Table rightJoin(Table other, JoinBy by) {
    return join(JoinKind.RIGHT, other, by);
  }

  /** As {@link #innerJoin(Table, String...)}, and keeps both tables' unmatched rows. */
  public Table fullJoin(Table other, String... keys) {
    return join(JoinKind.FULL, other, Functions.joinBy(keys));
  }

  /** As {@link #innerJoin(Table, Expr)}, and keeps both tables' unmatched rows. */
  public Table fullJoin(Table other, Expr condition) {
    return join(JoinKind.FULL, other, Functions.joinBy(condition));
  }

  /** As the other fullJoins, with the suffixes of a {@link JoinBy}. */
  public Table fullJoin(Table other, JoinBy by) {
    return join(JoinKind.FULL, other, by);
  }

  /** Keeps the rows whose keys the other table has. */
  public Table semiJoin(Table other, String... keys) {
    return join(JoinKind.SEMI, other, Functions.joinBy(keys));
  }

  /** Keeps the rows that meet the condition with some row of the other table. */
  public Table semiJoin(Table other, Expr condition) {
    return join(JoinKind.SEMI, other, Functions.joinBy(condition));
  }

  /** Keeps the rows whose keys the other table lacks. */
  public Table antiJoin(Table other, String... keys) {
    return join(JoinKind.ANTI, other, Functions.joinBy(keys));
  }

  /** Keeps the rows that meet the condition with no row of the other table. */
  public Table antiJoin(Table other, Expr condition) {
    return join(JoinKind.ANTI, other, Functions.joinBy(condition));
  }

  /** Pairs every row with every row of the other table. */
  public Table crossJoin(Table other) {
    return crossJoin(other, Joins.Suffixes.DEFAULT.left(), Joins.Suffixes.DEFAULT.right());
  }

  /** As {@link #crossJoin(Table)}, with these suffixes for the names that both tables have. */
  public Table crossJoin(Table other, String leftSuffix, String rightSuffix) {
    return verb(
        "crossJoin",
        () ->
            new Joins(
                    state, other.state, JoinKind.CROSS, new Joins.Suffixes(leftSuffix, rightSuffix))
                .on(null));
  }

  private Table join(JoinKind kind, Table other, JoinBy by) {
    return verb(Ascii.toLowerCase(kind.name()) + "Join", () -> by.join(state, other.state, kind));
  }

  /**
   * The same rows, which a join then sends whole to every executor in place of shuffling both
   * tables. Use it for a small table whose size Spark cannot tell.
   */
  public Table broadcast() {
    return verb("broadcast", () -> Joins.broadcast(state));
  }

  /** The rows of both tables, whose columns are matched by name. Forgets any order. */
  public Table unionAll(Table other) {
    return verb("unionAll", () -> SetVerbs.combine(state, other.state, SetKind.UNION_ALL));
  }

  /** As {@link #unionAll}, without duplicates. */
  public Table union(Table other) {
    return verb("union", () -> SetVerbs.combine(state, other.state, SetKind.UNION));
  }

  /** The distinct rows that both tables have. Forgets any order. */
  public Table intersect(Table other) {
    return verb("intersect", () -> SetVerbs.combine(state, other.state, SetKind.INTERSECT));
  }

  /** The distinct rows that the other table lacks. Forgets any order. */
  public Table setdiff(Table other) {
    return verb("setdiff", () -> SetVerbs.combine(state, other.state, SetKind.EXCEPT));
  }

  // Shape

  /** Turns the selected columns into rows: one column for their names, and one for their values. */
  public Table pivotLonger(Selector selector, String namesTo, String valuesTo) {
    return verb("pivotLonger", () -> Pivots.longer(state, selector.selection(), namesTo, valuesTo));
  }

  /**
   * Makes a column for each value of {@code namesFrom}, in sorted order, which takes a query now.
   * The other columns identify a row. Two values for one cell fail the query. Forgets any order.
   */
  public Table pivotWider(String namesFrom, String valuesFrom) {
    return verb("pivotWider", () -> Pivots.wider(state, namesFrom, valuesFrom, null));
  }

  /** As {@link #pivotWider(String, String)}, with an aggregate of the values in each cell. */
  public Table pivotWider(String namesFrom, String valuesFrom, UnaryOperator<Expr> aggregate) {
    return verb(
        "pivotWider", () -> Pivots.wider(state, namesFrom, valuesFrom, Expr.deferred(aggregate)));
  }

  /** A row for each element of an array, or each entry of a map as name_key and name_value. */
  public Table explode(String name) {
    return verb("explode", () -> Pivots.explode(state, name, false));
  }

  /** As {@link #explode}, but an empty or null value gives one row, with null. */
  public Table explodeOuter(String name) {
    return verb("explodeOuter", () -> Pivots.explode(state, name, true));
  }

  /** Puts the fields of a struct in its place, each as a column of its own name. */
  public Table unnest(String name) {
    return verb("unnest", () -> ColumnVerbs.unnest(state, name));
  }

  // Java functions

  /**
   * Runs a function on the cluster: on each whole partition or, after {@link #groupBy}, each whole
   * group with its keys, in the order of any {@link #arrange}. The function, and all that it
   * reaches, is captured now and ships by itself. The result has no groups and no order.
   *
   * @param columns the result's columns as Spark DDL, with a place for each key. They are matched
   *     by name, and values convert only without loss.
   * @throws FunctionException if the function cannot be shipped
   */
  public Table apply(String columns, FrameFunction function) {
    return apply(parse("apply", columns), function);
  }

  /** As {@link #apply(String, FrameFunction)}, with the columns as a schema. */
  public Table apply(Schema columns, FrameFunction function) {
    return run("apply", columns, Shape.FRAME, function);
  }

  /**
   * As {@link #apply(String, FrameFunction)}, but finds the columns by running the function now, on
   * one partition or group. It logs the {@code columns} text that saves this run.
   */
  public Table apply(FrameFunction function) {
    return run("apply", null, Shape.FRAME, function);
  }

  /** As {@link #apply(String, FrameFunction)}, for a function that wants its {@link Part}. */
  public Table apply(String columns, FrameFunction.WithPart function) {
    return apply(parse("apply", columns), function);
  }

  /** As {@link #apply(Schema, FrameFunction)}, for a function that wants its {@link Part}. */
  public Table apply(Schema columns, FrameFunction.WithPart function) {
    return run("apply", columns, Shape.FRAME_WITH_PART, function);
  }

  /** As {@link #apply(FrameFunction)}, for a function that wants its {@link Part}. */
  public Table apply(FrameFunction.WithPart function) {
    return run("apply", null, Shape.FRAME_WITH_PART, function);
  }

  /**
   * As {@link #apply(String, FrameFunction)}, but a group or partition that fails does not stop the
   * others. The result has a last column {@code error}, which is null in the function's rows. A
   * part that threw, or whose result does not fit the columns, gives one row: its keys, nulls and
   * the error. Cancellation and the JVM's own errors, such as running out of memory, still stop the
   * query.
   */
  public Table tryApply(String columns, FrameFunction function) {
    return tryApply(parse("tryApply", columns), function);
  }

  /** As {@link #tryApply(String, FrameFunction)}, with the columns as a schema. */
  public Table tryApply(Schema columns, FrameFunction function) {
    return attempt(columns, Shape.FRAME, function);
  }

  /**
   * As {@link #tryApply(String, FrameFunction)}, but finds the columns by running the function now,
   * until it succeeds on a partition or group.
   */
  public Table tryApply(FrameFunction function) {
    return attempt(null, Shape.FRAME, function);
  }

  /** As {@link #tryApply(String, FrameFunction)}, for a function that wants its {@link Part}. */
  public Table tryApply(String columns, FrameFunction.WithPart function) {
    return tryApply(parse("tryApply", columns), function);
  }

  /** As {@link #tryApply(Schema, FrameFunction)}, for a function that wants its {@link Part}. */
  public Table tryApply(Schema columns, FrameFunction.WithPart function) {
    return attempt(columns, Shape.FRAME_WITH_PART, function);
  }

  /** As {@link #tryApply(FrameFunction)}, for a function that wants its {@link Part}. */
  public Table tryApply(FrameFunction.WithPart function) {
    return attempt(null, Shape.FRAME_WITH_PART, function);
  }

  /**
   * Adds the columns that a function computes from each whole partition or group, or replaces those
   * of their names. Like {@link #mutate}, it keeps the rows, the groups and the order. A group's
   * rows come in the table's order, and the function must return one row for each, in that order.
   * It may return the input's columns too, as {@link Frame#with} does, if they are unchanged.
   *
   * @param columns the new columns alone, as Spark DDL
   * @throws FunctionException if the function cannot be shipped
   */
  public Table applyColumns(String columns, FrameFunction function) {
    return applyColumns(parse("applyColumns", columns), function);
  }

  /** As {@link #applyColumns(String, FrameFunction)}, with the columns as a schema. */
  public Table applyColumns(Schema columns, FrameFunction function) {
    return verb("applyColumns", () -> Applies.applyColumns(state, columns, Shape.FRAME, function));
  }

  /** As {@link #applyColumns(String, FrameFunction)}, with the {@link Part}. */
  public Table applyColumns(String columns, FrameFunction.WithPart function) {
    return applyColumns(parse("applyColumns", columns), function);
  }

  /** As {@link #applyColumns(Schema, FrameFunction)}, with the {@link Part}. */
  public Table applyColumns(Schema columns, FrameFunction.WithPart function) {
    return verb(
        "applyColumns",
        () -> Applies.applyColumns(state, columns, Shape.FRAME_WITH_PART, function));
  }

  /**
   * As {@link #apply(String, FrameFunction)}, with records in place of frames and DDL. They are
   * filled as by {@link Frame#toRecords}, so {@code depDelay} takes the column {@code dep_delay}.
   * The result has the keys, and then a column for each other component of {@code output}.
   */
  public <I extends Record, O extends Record> Table applyRecords(
      Class<I> input, Class<O> output, RecordFunction<I, O> function) {
    return verb(
        "applyRecords",
        () -> Applies.applyRecords(state, RecordAdapter.of(input, output, function)));
  }

  /** As {@link #applyRecords(Class, Class, RecordFunction)}, with the {@link Part}. */
  public <I extends Record, O extends Record> Table applyRecords(
      Class<I> input, Class<O> output, RecordFunction.WithPart<I, O> function) {
    return verb(
        "applyRecords",
        () -> Applies.applyRecords(state, RecordAdapter.withPart(input, output, function)));
  }

  /** As {@link #apply(String, FrameFunction)}, in bounded memory for parts of any size. */
  public Table applyBatches(String columns, BatchFunction function) {
    return applyBatches(parse("applyBatches", columns), function);
  }

  /** As {@link #applyBatches(String, BatchFunction)}, with the columns as a schema. */
  public Table applyBatches(Schema columns, BatchFunction function) {
    return run("applyBatches", columns, Shape.BATCHES, function);
  }

  /** As {@link #applyBatches(String, BatchFunction)}, with the {@link Part}. */
  public Table applyBatches(String columns, BatchFunction.WithPart function) {
    return applyBatches(parse("applyBatches", columns), function);
  }

  /** As {@link #applyBatches(Schema, BatchFunction)}, with the {@link Part}. */
  public Table applyBatches(Schema columns, BatchFunction.WithPart function) {
    return run("applyBatches", columns, Shape.BATCHES_WITH_PART, function);
  }

  /**
   * Runs a function on the rows that this table and another have for each key that either has. Both
   * must be grouped, by as many keys; the keys take this table's names.
   */
  public Table cogroup(Table other, String columns, CogroupFunction function) {
    return cogroup(other, parse("cogroup", columns), function);
  }

  /** As {@link #cogroup(Table, String, CogroupFunction)}, with the columns as a schema. */
  public Table cogroup(Table other, Schema columns, CogroupFunction function) {
    return verb("cogroup", () -> Applies.cogroup(state, other.state, columns, function));
  }

  private static Schema parse(String verb, String columns) {
    return Calls.named(verb, () -> Calls.schema("columns", columns));
  }

  private Table run(String name, @Nullable Schema columns, Shape shape, Serializable function) {
    return verb(name, () -> Applies.apply(name, state, columns, shape, function));
  }

  private Table attempt(@Nullable Schema columns, Shape shape, Serializable function) {
    return verb("tryApply", () -> Applies.tryApply(state, columns, shape, function));
  }

  // Results

  /** The columns and their types. Runs no job. */
  public Schema schema() {
    return state.schema();
  }

  /** The columns with their nullability, lengths, comments and defaults. Runs no job. */
  public List<ColumnInfo> columnInfo() {
    List<ColumnInfo> known = state.analyzer().describe(state.relation()).columns();
    return known.isEmpty() && schema().size() > 0 ? session.describe(output()).columns() : known;
  }

  /** The names of the columns. Runs no job. */
  public List<String> columnNames() {
    return state.names();
  }

  /** Runs the query and brings all rows here. For more than fits the heap, use {@link #batches}. */
  public Frame collect() {
    return session.collect(state.collected());
  }

  /** Runs the query and streams its rows in bounded memory. Close the result. */
  public Batches batches() {
    return new Batches(session.queries().stream(state.collected()));
  }

  /**
   * As {@link #batches}, for a result that may be more than the server's driver can hold. It is
   * spooled if Spark's statistics say that it is large, and the server can keep it.
   */
  public Export export() {
    return Export.of(session, state);
  }

  /** As {@link #export()}, but spooled or not as given. */
  public Export export(boolean spooled) {
    return Export.of(session, state, spooled);
  }

  /**
   * Starts the query in the background, and gives a hold on it: to follow it, cancel it, and read
   * its rows and its functions' log and counters. Close the result.
   */
  public Query start() {
    return new Query(session.queries().start(state.collected(), null));
  }

  /** As {@link #start()}, with a timeout in place of the connection's. */
  public Query start(Duration timeout) {
    Duration limit = SparkBuilder.positive("start", timeout);
    return new Query(session.queries().start(state.collected(), limit));
  }

  /** Prints the first 20 rows to stdout. */
  public void show() {
    show(SHOWN_ROWS);
  }

  /** Prints the first rows to stdout. */
  public void show(int n) {
    System.out.println(firstRows(n));
  }

  private String firstRows(int n) {
    int wanted = n < 0 || n == Integer.MAX_VALUE ? n : n + 1;
    Frame first = session.collect(Calls.named("show", () -> RowVerbs.preview(state, wanted)));
    return first.head(n).toString(n) + (first.rowCount() > n ? "\n... more rows" : "");
  }

  /**
   * A row for each column: its type, values, nulls, mean, standard deviation, least and greatest.
   */
  public Frame summary() {
    return Profiles.describe(state);
  }

  /** The plan that Spark would run. */
  public String explain() {
    return session.explain(state.collected());
  }

  /** Starts writing the rows to files or a table. */
  public TableWriter write() {
    return new TableWriter(this);
  }

  Session session() {
    return session;
  }

  /** The plan of the rows, in order. */
  Plan output() {
    return state.output();
  }

  /** Makes the table a view of this name in this session, in place of any that has it. */
  public void createView(String name) {
    session.commands().run(new Action.CreateView(output(), Names.backticked(name)));
  }

  /**
   * The same rows, which the cluster keeps once it has computed them, until {@link #uncache} or the
   * end of the connection. Only the table that this gives uses them.
   */
  public Table cache() {
    return new Table(Calls.named("cache", () -> Sources.cache(session, state)));
  }

  /** Lets the cluster drop what it keeps for a table that {@link #cache} gave. It stays usable. */
  public void uncache() {
    Sources.uncache(session, state);
  }

  /**
   * Asks the server nothing, unless {@link SparkBuilder#previewTables} has it give the first rows.
   */
  @Override
  public String toString() {
    String title = groups().isEmpty() ? "Table" : "Table grouped by " + Names.list(groups());
    try {
      return session.options().previewsTables() ? title + "\n" + firstRows(SHOWN_ROWS / 2) : title;
    } catch (KindlingException e) {
      return title + "\n" + e.getMessage();
    }
  }
}
