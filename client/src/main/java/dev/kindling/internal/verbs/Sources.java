package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.lowering.Lowering;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.CacheEntry;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.session.Session;
import java.util.Map;

/** The tables that a pipeline begins with. Unlike the verbs, these may act on a session. */
public final class Sources {
  private static final Description IDS = Description.of(Schema.of(new Field("id", Simple.LONG)));

  /** A table, and the session that has its rows. */
  public record Opened(Session session, TableState state) {}

  private Sources() {}

  public static Opened table(Session session, String identifier, Map<String, String> options) {
    return plan(session, new Plan.NamedTable(identifier, options));
  }

  /** The rows of a plan about which only the server knows more. */
  public static Opened plan(Session session, Plan plan) {
    return new Opened(session, TableState.of(session, new Step.External(plan), null));
  }

  public static Opened sql(Session session, Action.Sql statement) {
    Opened result = plan(session, session.commands().sql(statement));
    if (statement.isPlainlyAQuery()) {
      // One round trip finds its faults now, and the columns that the next verb needs.
      Schema unused = result.state().schema();
    }
    return result;
  }

  public static Opened range(Session session, long start, long end, long step) {
    Step numbers = new Step.Range(new Plan.Range(start, end, step));
    return new Opened(session, TableState.of(session, numbers, IDS));
  }

  public static Opened frame(Session session, Frame frame) {
    Step rows = new Step.Upload(session.copy(frame));
    return new Opened(session, TableState.of(session, rows, Description.of(frame.schema())));
  }

  public static Opened frames(Session session, Schema schema, Iterable<Frame> frames) {
    Step rows = new Step.Upload(session.copy(schema, frames));
    return new Opened(session, TableState.of(session, rows, Description.of(schema)));
  }

  /** The same table, whose rows the cluster keeps. */
  public static Opened cache(Session session, TableState table) {
    CacheEntry entry = Lowering.cached(table.analyzer(), table.relation());
    session.caches().keep(entry);
    return new Opened(session, table.then(new Step.Cached(entry)));
  }

  /** Does nothing unless {@link #cache} gave the table. */
  public static void uncache(Session session, TableState table) {
    if (table.relation().step() instanceof Step.Cached cached) {
      session.caches().release(cached.entry());
    }
  }
}
