package dev.kindling.internal.plan;

/** Which rows a join keeps. */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI,
  CROSS;

  /** Whether the join only chooses among the left table's rows. */
  public boolean filters() {
    return this == SEMI || this == ANTI;
  }
}
