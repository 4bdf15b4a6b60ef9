package dev.kindling.internal.export;

import dev.kindling.CancelledException;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.frame.Row;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.util.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The name of a spool's table in the current schema, and the ways in which that goes again. */
final class SpoolTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Pattern NAME =
      Pattern.compile("__kindling_spool_(\\d{1,12})_\\p{XDigit}{32}");

  /** A client that is killed leaves its table. After this long, the next spool drops it. */
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private final Session session;
  private final String name;
  private final Thread atExit = new Thread(this::dropOwn, "kindling-spool-exit");
  private boolean dropped;

  /** The name is a full one, since the session may go on to another schema. */
  SpoolTable(Session session) {
    this.session = session;
    Row current =
        session.commands().ask("SELECT current_catalog(), current_database()").rows().get(0);
    this.name =
        String.join(
            ".",
            Names.backticked(String.valueOf(current.get(0))),
            Identifiers.quote(String.valueOf(current.get(1))),
            Identifiers.hidden("spool_" + Instant.now().getEpochSecond()));
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  String name() {
    return name;
  }

  /** Whether its folder is on the disk of each machine that writes it, unless that is a mount. */
  boolean mayBeScattered() {
    return !session.isOneMachine()
        && session.commands().ask("DESCRIBE TABLE EXTENDED " + name).rows().stream()
            .anyMatch(
                row ->
                    "Location".equals(row.get(0))
                        && String.valueOf(row.get(1)).startsWith("file:"));
  }

  void dropAbandoned() {
    long limit = Instant.now().minus(ABANDONED_AFTER).getEpochSecond();
    for (Row row : session.commands().ask("SHOW TABLES LIKE '__kindling_spool_*'").rows()) {
      Matcher other = NAME.matcher(String.valueOf(row.get(1)));
      if (other.matches() && Long.parseLong(other.group(1)) < limit) {
        try {
          drop(other.group());
        } catch (QueryException e) {
          LOG.debug("The table {} is not ours to drop", other.group(), e);
        }
      }
    }
  }

  private void drop(String table) {
    session.commands().run(new Action.Sql("DROP TABLE IF EXISTS " + table + " PURGE"));
  }

  /**
   * At exit two threads come here, and the second must not close the connection under the first.
   */
  private synchronized void dropOwn() {
    if (dropped) {
      return;
    }
    dropped = true;
    try {
      try {
        drop(name);
      } catch (CancelledException e) {
        // The connection's own exit hook cancels, once, whatever is running then.
        drop(name);
      }
    } catch (KindlingException e) {
      LOG.warn("The table {} may be left, and can be dropped.", name);
      LOG.debug("Dropping it failed", e);
    }
  }

  /** Drops the table, after a cancellation too. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    dropOwn();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException e) {
      LOG.debug("The JVM is already exiting", e);
    }
  }
}
