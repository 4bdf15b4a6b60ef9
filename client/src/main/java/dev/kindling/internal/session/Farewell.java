package dev.kindling.internal.session;

import dev.kindling.KindlingException;
import java.time.Duration;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Tells the server to free what would outlast a session. */
final class Farewell {
  private static final Duration WAIT = Duration.ofSeconds(3);

  private Farewell() {}

  /** A server that is gone is retried for long, so the farewell gets a thread to be left in. */
  static void say(Caches caches, Shipping shipping) {
    if (caches.isEmpty() && !shipping.hasShipped()) {
      return;
    }
    List<Runnable> parts = List.of(caches::dropAllRows, shipping::sayFarewell);
    Thread thread = new Thread(() -> parts.forEach(Farewell::attempt), "kindling-farewell");
    thread.setDaemon(true);
    thread.start();
    try {
      thread.join(WAIT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void attempt(Runnable part) {
    try {
      part.run();
    } catch (KindlingException | IllegalStateException e) {
      LoggerFactory.getLogger("dev.kindling").debug("The server was not told to free something", e);
    }
  }
}
