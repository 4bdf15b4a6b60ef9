package dev.kindling.internal.plan;

/** Which rows a set operation keeps. */
public enum SetKind {
  UNION_ALL,
  UNION,
  INTERSECT,
  EXCEPT;

  /** Whether an input of the given kind can give its own inputs to this operation. */
  public boolean absorbs(SetKind input) {
    return (this == UNION_ALL && input == UNION_ALL)
        || (this == UNION && (input == UNION || input == UNION_ALL));
  }
}
