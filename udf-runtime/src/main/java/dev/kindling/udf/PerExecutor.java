package dev.kindling.udf;

import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A value that is built where it is used, once in each JVM, and that all tasks there share: a
 * model, an HTTP client.
 *
 * <pre>{@code
 * PerExecutor<Model> model = PerExecutor.of(() -> Model.fetch(url, key));
 * table.apply(columns, f -> model.get().score(f));
 * }</pre>
 *
 * <p>Only the recipe travels, as a function of its own, with its own copy of what it captures and
 * of the static fields that it reads. All functions of a connection get the same value for as long
 * as the recipe's code and values stay the same. A value that is {@link AutoCloseable} is closed
 * when the connection is.
 *
 * <p>Thread-safe. Tasks use the value at the same time, so it must be thread-safe too, along with
 * the static fields that its own classes use.
 */
public final class PerExecutor<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /** Builds the value. */
  @FunctionalInterface
  public interface Recipe<T> extends Serializable {
    /** Builds the value, which must not be null. */
    T build() throws Exception;
  }

  private final String id = UUID.randomUUID().toString();
  private final Recipe<T> recipe;
  private transient volatile @Nullable T value;

  private PerExecutor(Recipe<T> recipe) {
    this.recipe = Objects.requireNonNull(recipe);
  }

  /** A value that the recipe builds on first use. */
  public static <T> PerExecutor<T> of(Recipe<T> recipe) {
    return new PerExecutor<>(recipe);
  }

  /** The value. Other callers wait while it is built; if that fails, the next call tries again. */
  public T get() {
    T built = value;
    return built != null ? built : build();
  }

  private synchronized T build() {
    T built = value;
    if (built == null) {
      try {
        built = Objects.requireNonNull(recipe.build(), "the recipe of a PerExecutor gave null");
      } catch (RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new IllegalStateException("a PerExecutor could not be built: " + e, e);
      }
      value = built;
    }
    return built;
  }

  @Override
  public String toString() {
    return "PerExecutor " + id;
  }
}
