package dev.kindling;

import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.verbs.Sources;
import dev.kindling.internal.verbs.TableState;

/** Opens the two hidden ends of a {@link Table} to tests that have no session. */
public final class OfflineTables {
  private OfflineTables() {}

  public static Table of(TableState state) {
    return new Table(new Sources.Opened(null, state));
  }

  /** The plan that a write or a view would be given. */
  public static Plan planOf(Table table) {
    return table.output();
  }
}
