package dev.kindling.internal.verbs;

import dev.kindling.FunctionException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Job.Shape;
import dev.kindling.internal.task.RecordAdapter;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.task.ResultShaper;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Types;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verbs that run a Java function on each partition or group. */
public final class Applies {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private Applies() {}

  /** A function that has been shipped, and the rows that it is to get. */
  private record Call(String verb, Gathering input, Code code, Shape shape) {
    static Call of(String verb, TableState table, Shape shape, Serializable function) {
      requireCarried(table.schema(), "the table");
      if (function instanceof FunctionRunner.Opener opener) {
        opener.check(table.schema());
      }
      Code code = table.backend().ship(verb, function);
      return new Call(verb, Gathering.of(table, shape), code, shape);
    }

    String name() {
      return "kindling." + verb + " " + code.id();
    }
  }

  /** With no declared columns, a trial run finds them. */
  public static TableState apply(
      String verb,
      TableState table,
      @Nullable Schema declared,
      Shape shape,
      Serializable function) {
    if (declared != null) {
      requireCarried(declared, "`columns`");
    }
    Call call = Call.of(verb, table, shape, function);
    Schema output = declared != null ? declared : trial(call, false);
    logRenamedKeys(verb, output, table.groups());
    Source source = call.input().source();
    return call.input().run(verb, new Job.Apply(call.name(), source, call.code(), shape, output));
  }

  /** As {@link #apply}, but a part that fails gives a row with its error. */
  public static TableState tryApply(
      TableState table, @Nullable Schema declared, Shape shape, Serializable function) {
    if (declared != null) {
      requireCarried(declared, "`columns`");
      requirePlaceForError(declared, table);
    }
    Call call = Call.of("tryApply", table, shape, function);
    Schema columns = declared != null ? declared : trial(call, true);
    requirePlaceForError(columns, table);
    logRenamedKeys(call.verb(), columns, table.groups());
    Job.TryApply job =
        new Job.TryApply(call.name(), call.input().source(), call.code(), shape, columns);
    return call.input().run(call.verb(), job);
  }

  /** A failed group's row has its keys and its error, so each of them needs a column. */
  private static void requirePlaceForError(Schema columns, TableState table) {
    for (String name : columns.names()) {
      if (ColumnNames.folded(name).equals(Job.TryApply.ERROR.name())) {
        throw new IllegalArgumentException(
            "the result has a column `"
                + name
                + "`, but tryApply adds the column `error` by itself."
                + "\n  Leave it out of `columns`, or give yours another name.");
      }
    }
    Collection<String> renamed = ResultShaper.renamedKeys(columns, table.groups()).values();
    List<Field> homeless =
        table.groups().stream()
            .filter(key -> !columns.has(key) && !renamed.contains(key))
            .map(table.schema()::field)
            .toList();
    if (!homeless.isEmpty()) {
      Refusal refusal = ResultShaper.noPlaceFor(Schema.of(homeless), columns);
      throw new IllegalArgumentException(refusal.getMessage() + ".\n  " + refusal.fix());
    }
  }

  /** Adds the declared columns, or replaces those of their names. */
  public static TableState applyColumns(
      TableState table, Schema declared, Shape shape, Serializable function) {
    requireCarried(declared, "`columns`");
    ColumnNames names = table.columns();
    for (String name : ColumnNames.of(declared.names())) {
      if (table.groups().contains(name)) {
        throw new IllegalArgumentException(
            "`columns` declares the key `"
                + name
                + "`. The result keeps all columns of the table, so declare only the new ones.");
      }
      names = names.contains(name) ? names : names.plus(name);
    }
    for (String name : table.analyzer().describe(table.relation()).collated()) {
      if (!declared.has(name)) {
        throw new IllegalArgumentException(
            "column `"
                + name
                + "` has a collation, which it would lose on its way past the function. Give it the collation UTF8_BINARY, or drop it.");
      }
    }
    Call call = Call.of("applyColumns", table, shape, function);
    Job.AddColumns job =
        new Job.AddColumns(call.name(), call.input().source(), call.code(), shape, declared);
    return call.input().add(call.verb(), job);
  }

  /** Only the keys and the columns that the records take are sent to the function. */
  public static TableState applyRecords(TableState table, RecordAdapter<?, ?> function) {
    Set<String> taken = new LinkedHashSet<>(table.groups());
    for (RecordComponent part : function.input().getRecordComponents()) {
      String column = Names.match(part.getName(), table.columns());
      if (column == null) {
        throw new IllegalArgumentException(
            "no column fills "
                + function.input().getSimpleName()
                + "."
                + part.getName()
                + ": "
                + Names.unknownColumn(part.getName(), table.names()));
      }
      taken.add(column);
    }
    TableState input = ColumnVerbs.keep(table, taken);
    // With no rows, this checks the columns' types against the components' and nothing more.
    List<?> unused = Frame.builder(input.schema()).build().toRecords(function.input());
    Frame none = Frame.builder(Schema.of(function.output())).build();
    Schema keys = Schema.of(table.groups().stream().map(input.schema()::field).toList());
    Schema output =
        ResultShaper.columnsFor(RecordAdapter.withKeyNames(none, keys.names()).schema(), keys);
    return apply("applyRecords", input, output, Shape.FRAME_WITH_PART, function);
  }

  private static void logRenamedKeys(String verb, Schema output, List<String> keys) {
    ResultShaper.renamedKeys(output, keys)
        .forEach(
            (column, key) ->
                LOG.info(
                    "{}: the key `{}` fills the column `{}`, which stands in its place. The function must not return that column.",
                    verb,
                    key,
                    column));
  }

  private static Schema trial(Call call, boolean skipsFailures) {
    String verb = call.verb();
    Frame answer = firstAnswer(call, skipsFailures);
    if (answer.rowCount() == 0 && skipsFailures) {
      // If that is because every part failed, this reports the first.
      answer = firstAnswer(call, false);
    }
    if (answer.rowCount() == 0) {
      throw new FunctionException(
          verb
              + ": the result's columns cannot be found by a trial run, because the table is empty or the function returned none.\n  Declare them, as in "
              + verb
              + "(\"x long\", function).");
    }
    String columns = (String) Objects.requireNonNull(answer.column(0).get(0));
    LOG.info(
        "{} ran the function once to find its columns. To save that run, pass them: {}",
        verb,
        Json.quote(columns));
    return Schema.parse(columns);
  }

  /** One task reads the partitions in turn, and stops at the first answer. */
  private static Frame firstAnswer(Call call, boolean skipsFailures) {
    Job.Trial job =
        new Job.Trial(call.name(), call.input().source(), call.code(), call.shape(), skipsFailures);
    TableState answers = call.input().run(call.verb(), job);
    return answers.backend().collect(new Plan.Limit(new Plan.Chain(answers.unordered()), 1));
  }

  /** Stacks the tables, each row whole in the struct of its side, and groups the stack. */
  public static TableState cogroup(
      TableState left, TableState right, @Nullable Schema declared, Serializable function) {
    left.requireSameSession(right);
    if (left.groups().isEmpty() || left.groups().size() != right.groups().size()) {
      throw new IllegalArgumentException(
          "both tables must be grouped, by as many keys.\n  left: "
              + Names.list(left.groups())
              + "\n  right: "
              + Names.list(right.groups()));
    }
    for (int i = 0; i < left.groups().size(); i++) {
      DataType a = left.schema().field(left.groups().get(i)).type();
      DataType b = right.schema().field(right.groups().get(i)).type();
      if (!a.equals(b) && !(a.isNumeric() && b.isNumeric())) {
        throw new IllegalArgumentException(
            "the key `"
                + left.groups().get(i)
                + "` is "
                + a
                + " on the left and "
                + b
                + " on the right. Cast one of them.");
      }
    }
    TableState first = side(left, left.groups(), true);
    Step both = new Step.Stack(first.relation(), side(right, left.groups(), false).relation());
    return apply(
        "cogroup",
        first.then(both, first.columns(), left.groups()),
        declared,
        Shape.COGROUP,
        function);
  }

  private static TableState side(TableState table, List<String> keyNames, boolean first) {
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (int i = 0; i < keyNames.size(); i++) {
      columns.put(keyNames.get(i), Expressions.column(table.groups().get(i)));
    }
    Expression row = Expressions.struct(Expressions.byName(table.columns()));
    columns.put(HiddenColumns.temporary("left"), first ? row : Expressions.literal(null));
    columns.put(HiddenColumns.temporary("right"), first ? Expressions.literal(null) : row);
    return ColumnVerbs.project(table.grouped(List.of()), columns);
  }

  /** Fails unless a function can be given, or can return, all of these columns. */
  public static void requireCarried(Schema schema, String what) {
    for (Field field : schema.fields()) {
      if (Types.contains(
          field.type(), type -> type == Simple.VARIANT || type instanceof DataType.Unsupported)) {
        throw new IllegalArgumentException(
            "column `"
                + field.name()
                + "` of "
                + what
                + " is of type "
                + field.type()
                + ", which a function cannot take or give. Cast it, or drop it.");
      }
    }
  }
}
