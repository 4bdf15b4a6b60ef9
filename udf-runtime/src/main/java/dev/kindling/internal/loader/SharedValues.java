package dev.kindling.internal.loader;

import dev.kindling.udf.PerExecutor;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code PerExecutor} values of one connection in this JVM. Thread-safe. */
final class SharedValues {
  /** How many values that no loaded function uses are kept for later functions. */
  static final int KEPT = 256;

  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  /** A {@code PerExecutor}, and a version of its recipe. */
  record Key(String id, String recipe) {}

  /** The loader is held so that later functions get the classes that the value has. */
  private record Built(PerExecutor<?> handle, Object value, ClassLoader loader, long number) {}

  private final Map<Key, WeakReference<PerExecutor<?>>> handles = new HashMap<>();

  /** The least recently asked for first. */
  private final Map<Key, Built> built = new LinkedHashMap<>(16, 0.75f, true);

  private long builds;

  /** The one object through which all functions get the value of a key. */
  synchronized PerExecutor<?> handle(Key key, PerExecutor.Recipe<?> recipe) {
    PerExecutor<?> handle = find(key);
    if (handle == null) {
      handles.values().removeIf(held -> held.get() == null);
      handle = PerExecutor.of(recipe);
      handles.put(key, new WeakReference<>(handle));
    }
    return handle;
  }

  private @Nullable PerExecutor<?> find(Key key) {
    WeakReference<PerExecutor<?>> held = handles.get(key);
    return held == null ? null : held.get();
  }

  /** Takes charge of a value that has just been built, and gives it back. */
  synchronized Object keep(Key key, Object value, ClassLoader loader) {
    Objects.requireNonNull(value, "the recipe of a PerExecutor gave null");
    built.put(key, new Built(Objects.requireNonNull(find(key)), value, loader, builds++));
    return value;
  }

  /**
   * Closes values that are not in use: those whose recipe has changed, and the oldest beyond a
   * number.
   *
   * @param wanted the keys of the function that is about to run
   */
  synchronized void evict(Set<Key> wanted, Set<Key> inUse, int kept) {
    wanted.forEach(built::get);
    Set<String> wantedIds = wanted.stream().map(Key::id).collect(Collectors.toSet());
    List<Key> unused = built.keySet().stream().filter(key -> !inUse.contains(key)).toList();
    int excess = unused.size() - kept;
    for (Key key : unused) {
      if (excess-- > 0 || wantedIds.contains(key.id())) {
        startClosing(Objects.requireNonNull(built.remove(key)));
      }
    }
  }

  /** Closes all values, the newest first. One that blocks delays the next only for a while. */
  void closeAll() throws InterruptedException {
    List<Built> all;
    synchronized (this) {
      all = new ArrayList<>(built.values());
      built.clear();
    }
    all.sort(Comparator.comparingLong(Built::number).reversed());
    for (Built value : all) {
      Thread closing = startClosing(value);
      if (closing != null) {
        closing.join(CLOSE_WAIT.toMillis());
      }
    }
  }

  /** The user's {@code close} may block, so it gets a thread and holds no lock. */
  private static @Nullable Thread startClosing(Built built) {
    PerExecutors.forget(built.handle());
    if (!(built.value() instanceof AutoCloseable value)) {
      return null;
    }
    Thread thread = new Thread(null, () -> close(value), "kindling-close", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(built.loader());
    thread.start();
    return thread;
  }

  private static void close(AutoCloseable value) {
    try {
      value.close();
    } catch (Exception | LinkageError e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.WARNING, "A PerExecutor value failed to close", e);
    }
  }
}
