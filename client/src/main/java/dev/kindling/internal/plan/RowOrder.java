package dev.kindling.internal.plan;

import org.jspecify.annotations.Nullable;

/**
 * What is known about the order of a relation's rows before any query is made of it.
 *
 * @param strength what the order is promised to survive
 * @param layout how the rows lie in a query that needs no order, or null if the server must be
 *     asked
 * @param origin the relation to ask about, or null for this one
 * @param sparse whether a filter may have left the first rows far apart
 * @param sorted whether every query sorts the rows anyway, because a function takes them in order
 */
public record RowOrder(
    Strength strength,
    @Nullable Layout layout,
    @Nullable Relation origin,
    boolean sparse,
    boolean sorted) {

  /** Later is more. */
  public enum Strength {
    /** The rows are taken as they lie or, after a join, in the order of their values. */
    NONE,

    /** The order of a range. Verbs that need an order use it, even after a join. */
    LATENT,

    /** The same for a frame, whose rows also come back to the client in it. */
    UPLOADED,

    /** The order was asked for, so every result comes in it. */
    ARRANGED
  }

  static RowOrder of(Strength strength, @Nullable Layout layout) {
    return new RowOrder(strength, layout, null, false, false);
  }

  public boolean isArranged() {
    return strength == Strength.ARRANGED;
  }

  /** Whether the rows are arranged, but lie so only in a query that sorts them. */
  public boolean needsSort() {
    return isArranged() && !sorted;
  }

  /** Whether the rows must be sorted on their way to the client. */
  public boolean isSortedForClient() {
    return needsSort() || (strength == Strength.UPLOADED && layout == Layout.SHUFFLED);
  }

  public boolean survivesJoins() {
    return strength != Strength.NONE;
  }

  /** Whether the order is that in which a query's rows come without a sort. */
  public boolean isAsRowsLie() {
    return !isArranged() && layout != Layout.SHUFFLED;
  }

  RowOrder with(Strength newStrength) {
    return new RowOrder(newStrength, layout, origin, sparse, false);
  }

  RowOrder with(Layout newLayout) {
    return new RowOrder(strength, newLayout, null, sparse, false);
  }

  RowOrder withSparse(boolean isSparse) {
    return new RowOrder(strength, layout, origin, isSparse, sorted);
  }

  RowOrder withSorted(boolean isSorted) {
    return new RowOrder(strength, layout, origin, sparse, isSorted);
  }
}
