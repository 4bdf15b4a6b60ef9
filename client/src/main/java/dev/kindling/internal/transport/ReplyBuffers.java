package dev.kindling.internal.transport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * The arrays that the large replies of one query lie in. One is used again only after its reader
 * has given the reply back, so a reader that never does is safe, and only makes garbage.
 * Thread-safe.
 */
final class ReplyBuffers {
  private static final int SMALLEST = 64 << 10;

  /** Larger replies are rare, and would pin too much of a small heap. */
  private static final int LARGEST = 4 << 20;

  /** More than can be between the network and a reader that keeps up. */
  private static final int MAX_LOANS = 12;

  @SuppressWarnings("ArrayRecordComponent")
  private record Loan(Object reply, byte[] array) {}

  private final Deque<Loan> loans = new ArrayDeque<>();
  private final Deque<byte[]> free = new ArrayDeque<>();

  /** An array of at least this size. */
  synchronized byte[] take(int size) {
    if (!isKept(size)) {
      return new byte[size];
    }
    for (Iterator<byte[]> arrays = free.iterator(); arrays.hasNext(); ) {
      byte[] array = arrays.next();
      if (array.length >= size && array.length / 2 <= size) {
        arrays.remove();
        return array;
      }
    }
    // The batches of a result differ a little in size.
    return new byte[Math.min(LARGEST, size + size / 8)];
  }

  /** Notes that a reply lies in an array. */
  synchronized void lend(Object reply, byte[] array) {
    if (isKept(array.length)) {
      add(loans, new Loan(reply, array));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal replies have arrays of their own.
  synchronized void giveBack(Object reply) {
    for (Iterator<Loan> open = loans.iterator(); open.hasNext(); ) {
      Loan loan = open.next();
      if (loan.reply() == reply) {
        open.remove();
        add(free, loan.array());
        return;
      }
    }
  }

  synchronized void clear() {
    loans.clear();
    free.clear();
  }

  private static boolean isKept(int size) {
    return size >= SMALLEST && size <= LARGEST;
  }

  private static <T> void add(Deque<T> items, T item) {
    if (items.size() == MAX_LOANS) {
      items.removeFirst();
    }
    items.addLast(item);
  }
}
