package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.lowering.Analyzer;
import dev.kindling.internal.lowering.Lowering;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.util.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a table is: its rows, its groups, and where to ask for types. Immutable. */
public record TableState(Analyzer analyzer, Relation relation, List<String> groups) {
  /** A source. With no description, the server is asked when its columns are first needed. */
  public static TableState of(Backend backend, Step source, @Nullable Description description) {
    Analyzer analyzer = new Analyzer(backend);
    return new TableState(
        analyzer, new Relation(source, null, description, analyzer::layout), List.of());
  }

  /** A later step with the same columns and groups. */
  TableState then(Step step) {
    return then(step, columns(), groups);
  }

  TableState then(Step step, Collection<String> names, List<String> newGroups) {
    Relation next = new Relation(step, ColumnNames.of(names), null, analyzer::layout);
    return new TableState(analyzer, next, List.copyOf(newGroups));
  }

  /** A later step whose types are known. */
  TableState then(Step step, Description description, List<String> newGroups) {
    Relation next = new Relation(step, null, description, analyzer::layout);
    return new TableState(analyzer, next, newGroups);
  }

  public TableState grouped(List<String> keys) {
    keys.forEach(this::require);
    return new TableState(analyzer, relation, keys.stream().distinct().toList());
  }

  Backend backend() {
    return analyzer.backend();
  }

  /** The names, which a source may repeat. */
  public List<String> names() {
    ColumnNames known = relation.knownNames();
    return known != null ? List.copyOf(known) : schema().names();
  }

  /** The names, for a verb that needs to tell them apart. */
  ColumnNames columns() {
    return analyzer.names(relation);
  }

  boolean hasClashingNames() {
    return relation.knownNames() == null
        && names().stream().map(ColumnNames::folded).distinct().count() < names().size();
  }

  public Schema schema() {
    return analyzer.describe(relation).schema();
  }

  DataType typeOf(String column) {
    return analyzer.typeOf(relation, require(column)).type();
  }

  /** The type of an expression that has been bound to this table. */
  DataType typeOf(Expression value) {
    return value instanceof Expression.Column column
        ? typeOf(column.name())
        : ColumnVerbs.project(grouped(List.of()), Map.of("value", value)).typeOf("value");
  }

  /** The name, if a column has it. */
  public String require(String name) {
    ColumnNames known = relation.knownNames();
    if (!(known != null ? known : names()).contains(name)) {
      throw new IllegalArgumentException(Names.unknownColumn(name, names()));
    }
    return name;
  }

  List<String> choose(Selection selection) {
    ColumnNames all = columns();
    return selection.choose(all, this::schema).stream().map(this::require).distinct().toList();
  }

  /** The plan of the rows in their order, for a write or a view. */
  public Plan output() {
    return Lowering.output(analyzer, relation);
  }

  /** The plan of the rows in their order, for the client. */
  public Plan collected() {
    return Lowering.collected(analyzer, relation);
  }

  /** The same, for rows that are stored on their way there. */
  public Plan spooled() {
    return Lowering.spooled(analyzer, relation);
  }

  Plan unordered() {
    return Lowering.unordered(analyzer, relation);
  }

  @SuppressWarnings("ReferenceEquality") // A session is equal only to itself.
  void requireSameSession(TableState other) {
    if (backend() != other.backend()) {
      throw new IllegalArgumentException(
          "the tables belong to different connections. Collect one and copy it to the other.");
    }
  }
}
