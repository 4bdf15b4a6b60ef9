package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Session;
import java.util.Map;

/** The tables that a pipeline begins with. */
public final class Sources {
  private Sources() {}

  public static Rel plan(Session session, Plan plan) {
    return Rel.of(session, plan);
  }

  public static Rel table(Session session, String identifier, Map<String, String> options) {
    return Rel.of(session, new Plan(new Op.NamedTable(identifier, options)));
  }

  public static Rel sql(Session session, Action.Sql statement) {
    Rel result = Rel.of(session, session.commands().sql(statement));
    if (statement.isPlainlyAQuery()) {
      // One round trip finds its faults now, and the columns that the next verb needs.
      result.schema();
    }
    return result;
  }

  public static Rel range(Session session, long start, long end, long step) {
    return Rel.of(
        session, new Plan(new Op.Range(start, end, step)), Schema.of(new Field("id", Simple.LONG)));
  }

  public static Rel frame(Session session, Frame frame) {
    return Rel.of(session, session.copy(frame), frame.schema());
  }
}
