package dev.kindling.verbs;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Placement;
import dev.kindling.internal.plan.Plan;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Gives the answers that a test has prepared, and fails on any other question. */
final class FakeBackend implements Backend {
  private final Deque<Schema> schemas = new ArrayDeque<>();
  private final Deque<Frame> results = new ArrayDeque<>();
  private long seeds = 100;
  private int functions;

  void willDescribe(String columns) {
    schemas.add(Schema.parse(columns));
  }

  void willCollect(Frame rows) {
    results.add(rows);
  }

  @Override
  public Description describe(Plan plan) {
    if (schemas.isEmpty()) {
      throw new AssertionError("The server was asked for the columns of\n" + PlanText.of(plan));
    }
    return Description.of(schemas.remove());
  }

  /** A source's name says how its rows lie. */
  @Override
  public Placement placement(Plan plan) {
    String name = plan instanceof Plan.NamedTable table ? table.identifier() : "";
    return switch (name) {
      case "sorted" -> new Placement(Layout.IN_ORDER, false);
      case "shuffled" -> new Placement(Layout.SHUFFLED, false);
      default -> new Placement(Layout.FIXED, name.equals("filtered"));
    };
  }

  @Override
  public boolean collectsLimitsInOrder() {
    return true;
  }

  @Override
  public int tasksForGroups() {
    return 16;
  }

  @Override
  public long newSeed() {
    return ++seeds;
  }

  @Override
  public Frame collect(Plan plan) {
    return results.remove();
  }

  @Override
  public Code ship(String verb, Serializable function) {
    return new Code(
        "f" + ++functions, "", null, null, List.of(), Code.Purity.UNKNOWN, false, 17, List.of());
  }
}
