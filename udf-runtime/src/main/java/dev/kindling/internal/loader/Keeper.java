package dev.kindling.internal.loader;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The thread that holds one connection's {@link CodeStore}, and frees it when the connection ends.
 *
 * <p>Spark tells an executor nothing of that, and keeps a session's class loader for half an hour.
 * So a keeper looks at two markers among the session's uploads: Spark 4 deletes the first with the
 * session, and on Spark 3.5 the client uploads the second. Where the driver and the executor are
 * one JVM, the client's farewell reaches the keeper at once. Spark loads this class anew for each
 * session, so keepers are found by their threads' names, and called through a JDK interface.
 */
public final class Keeper extends Thread implements Closeable {
  /** How long a client that never said goodbye keeps its code without running a task. */
  public static final Duration IDLE_LIMIT = Duration.ofMinutes(20);

  private static final Duration POLL = Duration.ofSeconds(2);
  private static final Duration FAREWELL_WAIT = Duration.ofSeconds(2);
  private static final Map<String, Keeper> KEEPERS = new HashMap<>();

  private final String connection;
  private final ClassLoader session;
  private final CodeStore store;
  private final CountDownLatch farewell = new CountDownLatch(1);

  private Keeper(String name, String connection, Path scratch) {
    super(null, null, name, 0, false);
    this.connection = connection;
    this.session = Thread.currentThread().getContextClassLoader();
    this.store =
        new CodeStore(scratch.resolve(UUID.randomUUID().toString()), session, System::nanoTime);
    setDaemon(true);
  }

  /** The upload that is there for as long as the session is. */
  public static String openMarker(String connection) {
    return "kindling/connection/Open" + connection + ".class";
  }

  /** The upload that says that the connection has been closed. */
  public static String closedMarker(String connection) {
    return "kindling/connection/Closed" + connection + ".class";
  }

  /**
   * Leases a function from its connection's store.
   *
   * @param onDriver whether Spark is computing a value while it plans a query
   */
  public static CodeStore.Lease lease(Code code, Path scratch, boolean onDriver)
      throws IOException, ReflectiveOperationException {
    while (true) {
      Keeper keeper = of(code.connection(), scratch, onDriver);
      CodeStore.Lease lease = keeper.store.lease(code);
      if (lease != null) {
        return lease;
      }
      keeper.unlist();
    }
  }

  private static synchronized Keeper of(String connection, Path scratch, boolean onDriver) {
    Keeper keeper = KEEPERS.get(connection);
    if (keeper == null) {
      String name = threadName(connection) + (onDriver ? " on the driver" : "");
      if (onDriver) {
        // Spark 3.5 loads this class anew for each request, so an earlier keeper has no more use.
        closeAll(name);
      }
      keeper = new Keeper(name, connection, scratch);
      KEEPERS.put(connection, keeper);
      keeper.start();
    }
    return keeper;
  }

  private void unlist() {
    synchronized (Keeper.class) {
      KEEPERS.remove(connection, this);
    }
  }

  /** Frees all that a connection has loaded in this JVM. */
  public static void release(String connection) {
    closeAll(threadName(connection));
  }

  private static String threadName(String connection) {
    return "kindling-code " + connection;
  }

  private static void closeAll(String name) {
    ThreadGroup top = Thread.currentThread().getThreadGroup();
    while (top.getParent() != null) {
      top = top.getParent();
    }
    Thread[] threads = new Thread[2 * top.activeCount() + 16];
    for (Thread thread : Arrays.copyOf(threads, top.enumerate(threads))) {
      if (thread.getName().startsWith(name) && thread instanceof Closeable keeper) {
        try {
          keeper.close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  /** Frees the store as soon as no task uses it, and waits a little if none does. */
  @Override
  public void close() {
    farewell.countDown();
    try {
      if (!store.isBusy()) {
        join(FAREWELL_WAIT.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    try {
      while (!store.retireIfIdleFor(awaitEnd() ? Duration.ZERO : IDLE_LIMIT)) {
        // A task is still running, or the connection is still open.
        Thread.sleep(100);
      }
      unlist();
      store.close();
    } catch (IOException | InterruptedException e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.WARNING, "A connection's code could not be removed", e);
    }
  }

  /** Waits for one round, and tells whether the connection has ended. */
  private boolean awaitEnd() throws InterruptedException {
    if (farewell.await(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
      return true;
    }
    try {
      return !store.isBusy()
          && (!isUploaded(openMarker(connection)) || isUploaded(closedMarker(connection)));
    } catch (Exception | Error driverOutOfReach) {
      // Spark reports that as a RemoteClassLoaderError. The idle limit still holds.
      return false;
    }
  }

  /** Spark's stream from the driver fails only when it is read. */
  private boolean isUploaded(String marker) throws IOException {
    try (InputStream in = session.getResourceAsStream(marker)) {
      return in != null && in.read() >= 0;
    } catch (Exception e) {
      if (e instanceof ClassNotFoundException) {
        return false;
      }
      throw e;
    }
  }
}
