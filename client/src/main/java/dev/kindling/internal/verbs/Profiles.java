package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.util.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
      boolean hasExtremes =
          numeric
              || (field.type() instanceof Simple simple
                  && simple != Simple.VARIANT
                  && simple != Simple.BINARY);
      Expression sortable = hasExtremes ? column : literal(null);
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
    FrameBuilder summary =
        Frame.builder(
            "column string, type string, count long, nulls long, mean double, sd double, min string, max string");
    for (int i = 0, at = 1; i < schema.size(); i++, at += 5) {
      long nulls = found.getLong("m" + at);
      summary.add(
          schema.field(i).name(),
          schema.field(i).type().toString(),
          found.getLong("m0") - nulls,
          nulls,
          found.get(at + 1),
          found.get(at + 2),
          text(found.get(at + 3)),
          text(found.get(at + 4)));
    }
    return summary.build();
  }

  private static @Nullable String text(@Nullable Object value) {
    return value == null ? null : ValueText.exact(value);
  }
}
