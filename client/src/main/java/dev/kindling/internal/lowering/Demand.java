package dev.kindling.internal.lowering;

/**
 * What the steps above a relation want of it.
 *
 * @param ordered whether one of them needs the order of its rows
 * @param atEnd whether its first rows go straight to a server that takes them in order
 */
record Demand(boolean ordered, boolean atEnd) {
  static final Demand ROWS = new Demand(false, false);
  static final Demand ORDER = new Demand(true, false);

  static Demand orderIf(boolean needed) {
    return needed ? ORDER : ROWS;
  }
}
