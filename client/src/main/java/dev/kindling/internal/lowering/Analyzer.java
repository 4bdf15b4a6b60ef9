package dev.kindling.internal.lowering;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Placement;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.RowOrder;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers questions about relations, and asks the server only what no earlier answer settles. */
public record Analyzer(Backend backend) {
  /** The type of one column, and whether its strings compare by more than their bytes. */
  public record ColumnType(DataType type, boolean collated) {}

  /** Throws IllegalArgumentException for a source in which two names clash. */
  public ColumnNames names(Relation relation) {
    return relation.names(() -> describe(relation).schema().names());
  }

  public Description describe(Relation relation) {
    return relation.description(
        () -> {
          Description derived = derive(relation);
          return derived != null ? derived : backend.describe(Lowering.unordered(this, relation));
        });
  }

  public ColumnType typeOf(Relation relation, String column) {
    ColumnType known = knownType(relation, column);
    return known != null ? known : typeIn(describe(relation), column);
  }

  public Layout layout(Relation relation) {
    Layout known = relation.order().layout();
    return known != null ? known : placement(relation).layout();
  }

  /** Whether reading the partitions in turn may take long to find the first rows. */
  boolean isSparse(Relation relation) {
    RowOrder order = relation.order();
    return order.sparse() || (order.layout() == null && placement(relation).sparse());
  }

  private Placement placement(Relation relation) {
    Relation origin = Objects.requireNonNullElse(relation.order().origin(), relation);
    return origin.placement(() -> backend.placement(Lowering.unordered(this, origin)));
  }

  private static @Nullable Description derive(Relation relation) {
    List<String> names = relation.knownNames();
    if (names == null) {
      return null;
    }
    List<Field> fields = new ArrayList<>();
    Set<String> collated = new HashSet<>();
    for (String name : names) {
      ColumnType known = knownType(relation, name);
      if (known == null) {
        return null;
      }
      fields.add(new Field(name, known.type()));
      if (known.collated()) {
        collated.add(name);
      }
    }
    return new Description(Schema.of(fields), collated);
  }

  private static ColumnType typeIn(Description description, String column) {
    return new ColumnType(
        description.schema().field(column).type(), description.collated().contains(column));
  }

  /** Follows a column that is only passed on, down to a relation whose types are known. */
  static @Nullable ColumnType knownType(Relation relation, String column) {
    Relation at = relation;
    String name = column;
    while (true) {
      Description description = at.knownDescription();
      if (description != null) {
        return typeIn(description, name);
      }
      Step step = at.step();
      Expression value = definition(step, name);
      if (step instanceof Step.Cached cached) {
        at = cached.entry().original();
      } else if (value instanceof Expression.Column passed) {
        at = step.inputs().get(0);
        name = passed.name();
      } else if (value instanceof Symbolic.Side side) {
        at = step.inputs().get(side.left() ? 0 : 1);
        name = side.name();
      } else if (value instanceof Expression.Literal literal
          && literal.value().type() instanceof DataType.Simple type
          && type != DataType.Simple.VARIANT) {
        return new ColumnType(type, false);
      } else {
        return null;
      }
    }
  }

  /** How a step makes a column from its inputs, or null if no one expression says. */
  private static @Nullable Expression definition(Step step, String name) {
    if (step instanceof Step.Select select) {
      return select.columns().get(name);
    }
    if (step instanceof Step.Join join) {
      return join.columns().get(name);
    }
    Expression value = new Expression.Column(name);
    if (step instanceof Step.Mutate mutate) {
      List<Map<String, Expression>> batches = mutate.batches();
      for (int i = batches.size() - 1; i >= 0 && value instanceof Expression.Column read; i--) {
        value = batches.get(i).getOrDefault(read.name(), value);
      }
      return value;
    }
    boolean made =
        step.inputs().isEmpty()
            || step instanceof Step.Combine
            || step instanceof Step.Stack
            || step instanceof Step.Apply
            || (step instanceof Step.Summarise summarise && !summarise.keys().contains(name))
            || (step instanceof Step.Explode explode && explode.made().contains(name));
    return made ? null : value;
  }
}
