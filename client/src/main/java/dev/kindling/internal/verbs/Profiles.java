package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.vector.Profile;
import java.util.ArrayList;
import java.util.List;

/** Describes each column of a table in a few numbers. */
public final class Profiles {
  private Profiles() {}

  /** A row for each column, from one pass over the table. */
  public static Frame describe(TableState table) {
    List<Expression> measures = new ArrayList<>(List.of(Summaries.countRows()));
    Schema schema = table.schema();
    for (Field field : schema.fields()) {
      Expression column = Expressions.column(field.name());
      boolean numeric = field.type().isNumeric();
      Expression number = Expressions.cast(numeric ? column : literal(null), Simple.DOUBLE);
      Expression sortable = Profile.hasExtremes(field.type()) ? column : literal(null);
      measures.addAll(
          List.of(
              call("count_if", call("isnull", column)),
              call("avg", number),
              call("stddev", number),
              call("min", sortable),
              call("max", sortable)));
    }
    for (int i = 0; i < measures.size(); i++) {
      measures.set(i, Expressions.named(measures.get(i), "m" + i));
    }
    Plan query = new Plan.Aggregate(table.unordered(), List.of(), measures);
    Row found = table.backend().collect(query).rows().get(0);
    List<Profile> profiles = new ArrayList<>();
    for (int i = 0, at = 1; i < schema.size(); i++, at += 5) {
      long nulls = found.getLong("m" + at);
      profiles.add(
          new Profile(
              schema.field(i),
              found.getLong("m0") - nulls,
              nulls,
              (Double) found.get(at + 1),
              (Double) found.get(at + 2),
              found.get(at + 3),
              found.get(at + 4)));
    }
    return Profile.summary(profiles);
  }
}
