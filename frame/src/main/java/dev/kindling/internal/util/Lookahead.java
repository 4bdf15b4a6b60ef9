package dev.kindling.internal.util;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** An iterator written as one method, which gives the next element or null at the end. */
public abstract class Lookahead<T> implements Iterator<T> {
  private @Nullable T ahead;
  private boolean ended;

  protected abstract @Nullable T advance();

  /** The iterator whose elements a supplier gives, until it gives null. */
  public static <T> Lookahead<T> of(Supplier<@Nullable T> source) {
    return new Lookahead<>() {
      @Override
      protected @Nullable T advance() {
        return source.get();
      }
    };
  }

  /** The next element without taking it, or null at the end. */
  public final @Nullable T peek() {
    if (ahead == null && !ended) {
      ahead = advance();
      ended = ahead == null;
    }
    return ahead;
  }

  /** Takes the next element, or gives null at the end. */
  public final @Nullable T poll() {
    T next = peek();
    ahead = null;
    return next;
  }

  /** The remaining elements as a lazy stream. */
  public final Stream<T> stream() {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(this, Spliterator.ORDERED), false);
  }

  @Override
  public final boolean hasNext() {
    return peek() != null;
  }

  @Override
  public final T next() {
    T next = poll();
    if (next == null) {
      throw new NoSuchElementException();
    }
    return next;
  }
}
