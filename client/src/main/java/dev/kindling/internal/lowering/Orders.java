package dev.kindling.internal.lowering;

import static dev.kindling.internal.lowering.Ordering.concat;
import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.cast;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.lowering.Analyzer.ColumnType;
import dev.kindling.internal.lowering.Ordering.Ties;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.plan.WindowSpec;
import dev.kindling.internal.vector.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives the rows of a relation as much order as a step needs, and no more. What it chooses depends
 * only on the relation, never on the steps above it, which is why all queries on a table agree.
 */
final class Orders {
  private final Analyzer analyzer;
  private final Relation relation;
  private final Stage stage;

  /** The stage must hold the relation's rows and columns. */
  Orders(Analyzer analyzer, Relation relation, Stage stage) {
    this.analyzer = analyzer;
    this.relation = relation;
    this.stage = stage;
  }

  /** Notes where the rows lie, if that is their order, before a step moves them. */
  void keepPlaces() {
    if (stage.ordering().isTotal()) {
      return;
    }
    Layout layout = analyzer.layout(relation);
    if (layout != Layout.SHUFFLED) {
      Slot place = orderByPlace();
      stage.setOrdering(
          stage.ordering().identifiedBy(layout == Layout.FIXED ? List.of(place) : null));
    }
  }

  Slot orderByPlace() {
    Slot place = stage.projection().define(call("monotonically_increasing_id"), null);
    stage.setOrdering(stage.ordering().then(List.of(SortKey.of(place)), Ties.NONE));
    return place;
  }

  /** Settles all ties between rows that differ: by their places if possible, else their values. */
  void makeTotal() {
    keepPlaces();
    orderByValues();
  }

  void orderByValues() {
    if (stage.ordering().isTotal()) {
      return;
    }
    List<SortKey> keys = new ArrayList<>();
    stage.visible().forEach((name, slot) -> keys.add(SortKey.of(exactly(name, slot))));
    if (keys.isEmpty()) {
      keys.add(SortKey.of(stage.projection().define(literal(0), null)));
    }
    stage.setOrdering(stage.ordering().then(keys, Ties.EQUAL_ROWS));
  }

  /** A value that Spark can sort and hash, and that differs wherever the column does. */
  private Slot exactly(String name, Slot slot) {
    ColumnType column = analyzer.typeOf(relation, name);
    return isSortable(column.type()) && !column.collated()
        ? slot
        : stage.projection().share(asBytes(slot));
  }

  static Expression asBytes(Expression value) {
    return cast(cast(value, Simple.STRING), Simple.BINARY);
  }

  static boolean isSortable(DataType type) {
    return !Types.contains(
        type,
        part ->
            part instanceof DataType.MapOf
                || part instanceof DataType.Unsupported
                || part == Simple.VARIANT);
  }

  /** The keys of a total order in which no rows tie. Equal rows are numbered to tell them apart. */
  static List<SortKey> uniqueKeys(Stage stage) {
    Ordering ordering = stage.ordering();
    if (ordering.ties() != Ties.NONE) {
      List<Expression> values = ordering.keys().stream().map(SortKey::value).distinct().toList();
      Slot copy = number(stage, values, ordering.keys().subList(0, 1));
      stage.setOrdering(ordering.then(List.of(SortKey.of(copy)), Ties.NONE));
    }
    return stage.ordering().keys();
  }

  /** Numbers the rows of each partition from 1. */
  static Slot number(Stage stage, List<Expression> partition, List<SortKey> order) {
    return stage
        .projection()
        .share(new Expression.Window(call("row_number"), new WindowSpec(partition, order, null)));
  }

  /** Gives each row values that are its own in every query, for random functions to hash. */
  void identify() {
    makeTotal();
    Ordering ordering = stage.ordering();
    if (ordering.identity() != null) {
      return;
    }
    List<Expression> parts = new ArrayList<>(List.of(literal(0)));
    stage
        .visible()
        .forEach(
            (name, slot) -> {
              // A sum's last bits depend on the order of its terms, so they are left out.
              boolean rounded = analyzer.typeOf(relation, name).type() == Simple.DOUBLE;
              parts.add(call("isnull", slot));
              parts.add(rounded ? cast(slot, Simple.FLOAT) : exactly(name, slot));
            });
    Slot digest = stage.projection().define(call("xxhash64", parts), null);
    Slot copy = number(stage, List.of(digest), ordering.keys());
    List<SortKey> last = ordering.ties() == Ties.NONE ? List.of() : List.of(SortKey.of(copy));
    stage.setOrdering(ordering.then(last, Ties.NONE).identifiedBy(List.of(digest, copy)));
  }

  /** The order of rows that each come from one of the stage's, told apart by their position. */
  static Ordering refined(Ordering ordering, Slot position) {
    List<Expression> identity = ordering.identity();
    return ordering
        .then(List.of(SortKey.of(position)), ordering.ties())
        .identifiedBy(identity == null ? null : concat(identity, List.of(position)));
  }
}
