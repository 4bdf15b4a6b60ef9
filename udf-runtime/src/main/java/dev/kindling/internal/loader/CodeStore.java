package dev.kindling.internal.loader;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that one connection has loaded in this JVM. Thread-safe. */
public final class CodeStore {
  /** How many functions stay loaded while no task uses them. */
  static final int KEPT_FUNCTIONS = 8;

  /** From this share of the heap on, all that is not in use is let go. */
  private static final double CROWDED = 0.8;

  private final Loaders loaders;
  private final FileStore files;
  private final WeakCache<ShippedLoader> sharedLoaders = new WeakCache<>();
  private final SharedValues values = new SharedValues();
  private final LongSupplier nanos;

  /** The least recently used first. */
  private final Map<String, CopyPool> pools = new LinkedHashMap<>(16, 0.75f, true);

  private long lastUsed;
  private boolean retired;

  /**
   * An empty store.
   *
   * @param folder where it may keep jars, and which it removes in the end
   * @param session the loader through which the connection's uploads are read
   */
  public CodeStore(Path folder, ClassLoader session, LongSupplier nanos) {
    this.loaders = new Loaders(folder, session);
    this.files = new FileStore(folder.resolveSibling(folder.getFileName() + "-files"), session);
    this.nanos = nanos;
    this.lastUsed = nanos.getAsLong();
  }

  /** A function that one task may call, on the thread that leased it, until it closes this. */
  public final class Lease implements AutoCloseable {
    private final CopyPool pool;
    private final FunctionCopy copy;
    private boolean spoiled;

    private Lease(CopyPool pool, FunctionCopy copy) {
      this.pool = pool;
      this.copy = copy;
      copy.threadLocals().enter();
    }

    public Object function() {
      return copy.function();
    }

    public ClassLoader loader() {
      return copy.loader();
    }

    /** Says that the function failed, and so may have left its values half changed. */
    public void spoil() {
      spoiled = true;
    }

    @Override
    public void close() {
      try {
        copy.threadLocals().leave();
        if (!spoiled) {
          pool.giveBack(copy);
        }
      } finally {
        leave(pool);
      }
    }
  }

  /** Loads a function or finds it loaded. Gives null if this store has been retired. */
  public @Nullable Lease lease(Code code) throws IOException, ReflectiveOperationException {
    CopyPool pool = enter(code);
    if (pool == null) {
      return null;
    }
    Lease lease = null;
    try {
      lease = new Lease(pool, pool.take());
      return lease;
    } finally {
      if (lease == null) {
        leave(pool);
      }
    }
  }

  private synchronized @Nullable CopyPool enter(Code code) {
    if (retired) {
      return null;
    }
    String key = CopyPool.key(code);
    boolean isNew = !pools.containsKey(key);
    CopyPool pool =
        pools.computeIfAbsent(
            key,
            absent -> new CopyPool(code, new Linker(code, loaders, files, sharedLoaders, values)));
    pool.users().incrementAndGet();
    if (isNew) {
      makeRoomFor(code);
    }
    return pool;
  }

  private synchronized void leave(CopyPool pool) {
    pool.users().decrementAndGet();
    lastUsed = nanos.getAsLong();
  }

  private void makeRoomFor(Code code) {
    boolean crowded = isHeapCrowded();
    Set<SharedValues.Key> wanted = Linker.valueKeys(code);
    long weight = pools.values().stream().mapToLong(CopyPool::weight).sum();
    Set<SharedValues.Key> inUse = new HashSet<>();
    for (Iterator<CopyPool> oldest = pools.values().iterator(); oldest.hasNext(); ) {
      CopyPool pool = oldest.next();
      Set<SharedValues.Key> keys = Linker.valueKeys(pool.code());
      boolean tooMuch =
          crowded || pools.size() > KEPT_FUNCTIONS || weight > Runtime.getRuntime().maxMemory() / 4;
      if (pool.users().get() == 0 && (tooMuch || isOutdated(keys, wanted))) {
        oldest.remove();
        weight -= pool.weight();
      } else {
        inUse.addAll(keys);
      }
    }
    values.evict(wanted, inUse, crowded ? 0 : SharedValues.KEPT);
  }

  /** Whether some keys hold an earlier version of a recipe that is wanted. */
  private static boolean isOutdated(Set<SharedValues.Key> keys, Set<SharedValues.Key> wanted) {
    Set<String> ids = wanted.stream().map(SharedValues.Key::id).collect(Collectors.toSet());
    return keys.stream().anyMatch(key -> ids.contains(key.id()) && !wanted.contains(key));
  }

  /** Whether the last collection of long-lived objects left the heap nearly full. */
  private static boolean isHeapCrowded() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage left =
          pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()
              ? pool.getCollectionUsage()
              : null;
      if (left != null && left.getMax() > 0 && left.getUsed() > CROWDED * left.getMax()) {
        return true;
      }
    }
    return false;
  }

  synchronized boolean isBusy() {
    return pools.values().stream().anyMatch(pool -> pool.users().get() > 0);
  }

  /** Takes no more leases from now on, if no task has used it for the given time. */
  public synchronized boolean retireIfIdleFor(Duration time) {
    if (!isBusy() && nanos.getAsLong() - lastUsed >= time.toNanos()) {
      retired = true;
      pools.clear();
    }
    return retired;
  }

  /** Closes the shared values, the files and the loaders of a store that has been retired. */
  public void close() throws IOException, InterruptedException {
    values.closeAll();
    files.close();
    loaders.close();
  }
}
