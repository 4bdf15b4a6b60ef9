package dev.kindling.internal.lowering;

import com.google.common.collect.ImmutableList;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order of a stage's rows, in terms of its values.
 *
 * @param keys the sort keys, most significant first
 * @param declared how many of the keys the last ordering verb gave; the others settle ties
 * @param ties what is known about rows that are equal in all keys
 * @param identity values that tell each row from all others and are the same in every query, or
 *     null if none are known yet
 */
record Ordering(List<SortKey> keys, int declared, Ties ties, @Nullable List<Expression> identity) {
  static final Ordering NONE = new Ordering(List.of(), 0, Ties.OPEN, null);

  enum Ties {
    /** They may differ, so the keys are not yet an order. */
    OPEN,

    /** They are equal in every column, so it does not show which comes first. */
    EQUAL_ROWS,

    /** There are none. */
    NONE
  }

  boolean isTotal() {
    return ties != Ties.OPEN;
  }

  /** This order, with its ties settled by more keys. */
  Ordering then(List<SortKey> more, Ties left) {
    return new Ordering(concat(keys, more), declared, left, identity);
  }

  /** A stable sort of rows in this order. */
  Ordering after(List<SortKey> first) {
    return new Ordering(concat(first, keys), first.size(), ties, identity);
  }

  Ordering identifiedBy(@Nullable List<Expression> newIdentity) {
    return new Ordering(keys, declared, ties, newIdentity);
  }

  /** All that must be kept for this order to last. */
  List<Expression> values() {
    return concat(keys, identity == null ? List.of() : identity);
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }
}
