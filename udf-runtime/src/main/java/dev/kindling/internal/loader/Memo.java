package dev.kindling.internal.loader;

import dev.kindling.udf.PerExecutor;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The state of a {@link PerExecutor}. Copies with one id become one as they are deserialized. */
public final class Memo<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final UUID id = UUID.randomUUID();
  private final PerExecutor.Recipe<T> recipe;
  private transient volatile @Nullable T value;

  public Memo(PerExecutor.Recipe<T> recipe) {
    this.recipe = recipe;
  }

  UUID id() {
    return id;
  }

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

  void close() throws Exception {
    if (value instanceof AutoCloseable closeable) {
      closeable.close();
    }
  }
}
