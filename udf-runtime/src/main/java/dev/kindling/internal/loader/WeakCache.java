package dev.kindling.internal.loader;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Finds a value for as long as anything else holds it, and makes each only once. Thread-safe. */
final class WeakCache<V> {
  /** Makes a value. */
  interface Maker<V> {
    V make() throws IOException, ReflectiveOperationException;
  }

  private static final class Entry<V> {
    volatile @Nullable WeakReference<V> value;
    final AtomicInteger askers = new AtomicInteger();

    @Nullable V get() {
      WeakReference<V> held = value;
      return held == null ? null : held.get();
    }
  }

  private final Map<String, Entry<V>> entries = new HashMap<>();

  /** Only those who ask for the same key wait while a value is made. */
  V get(String key, Maker<V> maker) throws IOException, ReflectiveOperationException {
    Entry<V> entry = enter(key);
    try {
      synchronized (entry) {
        V value = entry.get();
        if (value == null) {
          value = maker.make();
          entry.value = new WeakReference<>(value);
        }
        return value;
      }
    } finally {
      entry.askers.decrementAndGet();
    }
  }

  private synchronized Entry<V> enter(String key) {
    if (!entries.containsKey(key)) {
      entries.values().removeIf(entry -> entry.askers.get() == 0 && entry.get() == null);
    }
    Entry<V> entry = entries.computeIfAbsent(key, absent -> new Entry<>());
    entry.askers.incrementAndGet();
    return entry;
  }
}
