package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.lowering.Analyzer;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Spread;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.WindowSpec;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How each group's rows are brought together for a function, and how they then arrive.
 *
 * @param rows the table, with any column that only serves to tell groups apart
 * @param cuts the columns that are equal within a group
 */
record Gathering(TableState rows, List<String> cuts, Spread spread, Source source) {
  static Gathering of(TableState table, Job.Shape shape) {
    Description description = table.analyzer().describe(table.relation());
    Schema schema = description.schema();
    List<String> groups = table.groups();
    List<Integer> keys = groups.stream().map(schema::indexOf).toList();
    if (groups.stream()
        .anyMatch(key -> description.collated().contains(key) || hasMap(table.typeOf(key)))) {
      return byRepresentative(table, keys);
    }
    boolean packed =
        shape.takesWholeParts()
            && !keys.isEmpty()
            && liesInOrder(table.analyzer(), table.relation());
    return new Gathering(
        table,
        groups,
        spread(table, groups),
        new Source(schema, schema.size(), keys, keys, packed));
  }

  /** A repartition is obeyed if only verbs on rows follow it. Else the cluster's size decides. */
  private static Spread spread(TableState table, List<String> cuts) {
    if (cuts.isEmpty()) {
      return Spread.NONE;
    }
    Step step = table.relation().step();
    while (step instanceof Step.Mutate
        || step instanceof Step.Select
        || step instanceof Step.Filter
        || step instanceof Step.Arrange) {
      step = step.inputs().get(0).step();
    }
    if (step instanceof Step.Repartition asked) {
      boolean keepsGroupsWhole = !asked.keys().isEmpty() && cuts.containsAll(asked.keys());
      return new Spread(asked.count(), keepsGroupsWhole ? asked.keys() : cuts);
    }
    return new Spread(table.backend().tasksForGroups(), cuts);
  }

  /**
   * Blocks keep the order in which rows lie, and their bytes depend on it. After a shuffle it may
   * differ when a lost task runs again. Spark 4.1 and later then see the blocks' checksum change,
   * take the stage for indeterminate, and abort a query that has already given rows.
   */
  private static boolean liesInOrder(Analyzer analyzer, Relation rows) {
    if (rows.step() instanceof Step.Stack both) {
      return liesInOrder(analyzer, both.left()) && liesInOrder(analyzer, both.right());
    }
    return !rows.order().isArranged() && analyzer.layout(rows) != Layout.SHUFFLED;
  }

  /** The table of what a job makes of the gathered rows. */
  TableState run(String verb, Job.OfTable job) {
    // Each of these refuses names that Spark would confuse.
    ColumnNames unused = rows.columns();
    unused = ColumnNames.of(job.output().names());
    Step step = new Step.Apply(rows.relation(), verb, job, cuts, spread);
    return rows.then(step, Description.of(job.output()), List.of());
  }

  /** The same rows and groups, with the job's columns. */
  TableState add(String verb, Job.AddColumns job) {
    Step step = new Step.AddColumns(rows.relation(), verb, job, cuts, spread);
    return rows.then(step, Description.of(job.output()), rows.groups());
  }

  /**
   * Maps and collated strings can be equal with different bytes. So Spark itself picks one key to
   * stand for each group, and groups are cut by that.
   */
  private static Gathering byRepresentative(TableState table, List<Integer> keys) {
    Schema schema = table.schema();
    DataType keyType = new DataType.Struct(Schema.of(keys.stream().map(schema::field).toList()));
    DataType type = withoutMaps(keyType);
    Expression key = withoutMaps(Expressions.struct(Expressions.byName(table.groups())), keyType);
    String cut = HiddenColumns.temporary("group");
    Expression least = call("min", Expressions.cast(key, type));
    Expression representative = new Symbolic.Over(least, WindowSpec.of(List.of(key)));
    Schema all =
        Schema.of(
            Stream.concat(schema.fields().stream(), Stream.of(new Field(cut, type))).toList());
    return new Gathering(
        ColumnVerbs.add(table, Map.of(cut, representative)),
        List.of(cut),
        spread(table, List.of(cut)),
        new Source(all, schema.size(), keys, List.of(schema.size()), false));
  }

  private static boolean hasMap(DataType type) {
    return Types.contains(type, DataType.MapOf.class::isInstance);
  }

  private static DataType withoutMaps(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          Schema.of(
              struct.schema().fields().stream()
                  .map(field -> new Field(field.name(), withoutMaps(field.type())))
                  .toList()));
    }
    return hasMap(type) ? new DataType.ArrayOf(withoutMaps(ListVector.childType(type))) : type;
  }

  /** The value with each map as the sorted array of its entries. */
  private static Expression withoutMaps(Expression value, DataType type) {
    if (!hasMap(type)) {
      return value;
    }
    if (type instanceof DataType.Struct struct) {
      Map<String, Expression> fields = new LinkedHashMap<>();
      struct
          .schema()
          .fields()
          .forEach(
              field ->
                  fields.put(
                      field.name(),
                      withoutMaps(Expressions.field(value, field.name()), field.type())));
      return call(
          "if", call("isnull", value), Expressions.literal(null), Expressions.struct(fields));
    }
    Expression elements = type instanceof DataType.MapOf ? call("map_entries", value) : value;
    Expression converted =
        call(
            "transform",
            elements,
            Expressions.lambda(element -> withoutMaps(element, ListVector.childType(type))));
    return type instanceof DataType.MapOf ? call("sort_array", converted) : converted;
  }
}
