package dev.kindling.udf;

import dev.kindling.internal.loader.Memo;
import java.io.Serializable;

/**
 * A value that is built where it is used, once in each JVM: a model, an HTTP client. Only the
 * recipe travels, so the value need not be serializable.
 *
 * <pre>{@code
 * PerExecutor<Model> model = PerExecutor.of(() -> Model.fetch(url, key));
 * table.apply(columns, f -> model.get().score(f));
 * }</pre>
 *
 * <p>Thread-safe. Concurrent tasks share the value, so it must be thread-safe too. It belongs to
 * the code that uses it: a different function, or an edited one, builds its own. A value that is
 * {@link AutoCloseable} is closed when the executor lets that code go.
 */
public final class PerExecutor<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /** Builds the value. */
  @FunctionalInterface
  public interface Recipe<T> extends Serializable {
    /** Builds the value, which must not be null. */
    T build() throws Exception;
  }

  private final Memo<T> memo;

  private PerExecutor(Recipe<T> recipe) {
    this.memo = new Memo<>(recipe);
  }

  /** A value that the recipe builds on first use. */
  public static <T> PerExecutor<T> of(Recipe<T> recipe) {
    return new PerExecutor<>(recipe);
  }

  /** The value. Other callers wait while it is built; if that fails, the next call tries again. */
  public T get() {
    return memo.get();
  }
}
