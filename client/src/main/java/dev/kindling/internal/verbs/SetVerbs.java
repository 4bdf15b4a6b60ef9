package dev.kindling.internal.verbs;

import com.google.common.collect.Sets;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.SetKind;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The set operations, which match columns by name. */
public final class SetVerbs {
  private SetVerbs() {}

  public static TableState combine(TableState left, TableState right, SetKind kind) {
    left.requireSameSession(right);
    if (!Set.copyOf(left.columns()).equals(Set.copyOf(right.columns()))) {
      throw new IllegalArgumentException(
          "the tables' columns differ.\n  left: "
              + Names.list(left.names())
              + "\n  right: "
              + Names.list(right.names()));
    }
    Description first = left.analyzer().describe(left.relation());
    Description second = right.analyzer().describe(right.relation());
    Schema aligned = Schema.of(left.columns().stream().map(second.schema()::field).toList());
    boolean nameable = true;
    for (Field field : first.schema().fields()) {
      DataType other = aligned.field(field.name()).type();
      TypeChecks.requireMatch(
          new TypeChecks.Operand(field.name(), field.type(), true),
          new TypeChecks.Operand(field.name(), other, true));
      nameable &= isNameable(field.type()) && isNameable(other);
    }
    Step step = new Step.Combine(left.relation(), right.relation(), kind);
    if (!nameable && !aligned.equals(first.schema())) {
      return left.then(step);
    }
    // The result's types are kept, so that a loop of unions never describes what it has built.
    Schema common =
        aligned.equals(first.schema()) ? aligned : common(left, first.schema(), aligned);
    Set<String> collated = Set.copyOf(Sets.union(first.collated(), second.collated()));
    return left.then(step, new Description(common, collated), left.groups());
  }

  private static boolean isNameable(DataType type) {
    return !Types.contains(type, DataType.Unsupported.class::isInstance);
  }

  /** Asks the server what it makes of two empty tables of these types. */
  private static Schema common(TableState table, Schema first, Schema second) {
    Plan union = new Plan.Combine(empty(first), empty(second), SetKind.UNION_ALL);
    return table.backend().describe(union).schema();
  }

  private static Plan empty(Schema schema) {
    List<Expression> nulls = new ArrayList<>();
    for (Field field : schema.fields()) {
      Expression value = Expressions.cast(Expressions.literal(null), field.type());
      nulls.add(Expressions.named(value, field.name()));
    }
    return new Plan.Project(new Plan.Range(0, 0, 1), nulls);
  }
}
