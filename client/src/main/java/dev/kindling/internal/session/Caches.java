package dev.kindling.internal.session;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.CacheEntry;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tables that the cluster keeps for one connection. Spark's cache belongs to the whole server:
 * it outlasts a session, and answers anyone's query with an equal plan. Thread-safe.
 */
public final class Caches {
  private final Commands commands;
  private final PlanAnalyzer analyzer;
  private final Set<CacheEntry> kept = ConcurrentHashMap.newKeySet();

  Caches(Commands commands, PlanAnalyzer analyzer) {
    this.commands = commands;
    this.analyzer = analyzer;
  }

  /** Makes the entry's view, and has the cluster keep its rows. */
  public void keep(CacheEntry entry) {
    // No other plan has this condition, so a new read of the same files never gets these rows.
    Expression mark = Expressions.call("isnotnull", Expressions.literal(entry.view()));
    commands.run(new Action.CreateView(new Plan.Filter(entry.rows(), mark), entry.view()));
    kept.add(entry);
    analyzer.setCached(entry.read(), true);
  }

  /** Drops the entry's rows and its view. */
  public void release(CacheEntry entry) {
    if (dropRows(entry)) {
      commands.run(new Action.Sql("DROP VIEW IF EXISTS " + entry.view()));
    }
  }

  boolean isEmpty() {
    return kept.isEmpty();
  }

  /** For the end of the session, which takes the views along. */
  void dropAllRows() {
    kept.forEach(this::dropRows);
  }

  private boolean dropRows(CacheEntry entry) {
    boolean wasKept = entry.drop();
    kept.remove(entry);
    if (wasKept) {
      analyzer.setCached(entry.read(), false);
    }
    return wasKept;
  }
}
