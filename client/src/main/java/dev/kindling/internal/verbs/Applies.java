package dev.kindling.internal.verbs;

import dev.kindling.FunctionException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Job.Shape;
import dev.kindling.internal.task.ResultShaper;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Types;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verbs that run a Java function on each partition or group. */
public final class Applies {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private Applies() {}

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
    requireCarried(table.schema(), "the table");
    Code code = table.backend().ship(verb, function);
    String name = "kindling." + verb + " " + code.id();
    boolean whole = shape.takesWholeParts();
    Gathering input = Gathering.of(table, name, whole);
    Schema output =
        declared != null
            ? declared
            : trial(verb, input.run(verb, new Job.Trial(name, input.source(), code, shape, false)));
    ResultShaper.renamedKeys(output, table.groups())
        .forEach(
            (column, key) ->
                LOG.info(
                    "{}: the key `{}` fills the column `{}`, which stands in its place. The function must not return that column.",
                    verb,
                    key,
                    column));
    return input.run(verb, new Job.Apply(name, input.source(), code, shape, output));
  }

  /**
   * One task reads the partitions in turn and stops at the first answer, so the function runs once.
   */
  private static Schema trial(String verb, TableState answers) {
    Frame answer =
        answers.backend().collect(new Plan.Limit(new Plan.Chain(answers.unordered()), 1));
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
