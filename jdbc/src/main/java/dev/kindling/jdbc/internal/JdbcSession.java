package dev.kindling.jdbc.internal;

import dev.kindling.Spark;
import dev.kindling.Table;
import java.sql.DriverManager;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A connection's session, and the rules that hold for every statement on it. Thread-safe. */
final class JdbcSession {
  private static final String TIME_ZONE = "spark.sql.session.timeZone";

  /** Work with the session. */
  interface Work<T> {
    T run(Spark spark) throws SQLException;
  }

  private record Opened(Spark spark, ZoneId zone) {}

  final Spark spark;

  /** The session's zone, in which instants and wall clocks meet. */
  volatile ZoneId zone;

  volatile int networkMillis;
  volatile boolean readOnly;

  /** How many statements that may have written have run since the last commit or rollback. */
  final AtomicInteger writes = new AtomicInteger();

  private final CallRunner calls;
  private final StaleTables.Member tables;
  private volatile boolean closed;

  private JdbcSession(Opened opened, CallRunner calls, StaleTables shared) {
    this.spark = opened.spark();
    this.zone = opened.zone();
    this.calls = calls;
    this.tables = shared.join(spark.toString().replaceFirst(" \\(from .*", ""));
  }

  static JdbcSession open(ConnectionSettings settings, StaleTables shared) throws SQLException {
    CallRunner calls = new CallRunner();
    try {
      CallControl control = new CallControl(Math.max(0, DriverManager.getLoginTimeout()));
      return new JdbcSession(calls.run(control, 0, true, () -> connect(settings)), calls, shared);
    } catch (SQLException | Error e) {
      calls.close();
      throw e;
    }
  }

  private static Opened connect(ConnectionSettings settings) throws SQLException {
    ZoneId wanted = wantedZone(settings);
    Spark spark = settings.builder(System.getenv()).connect();
    try {
      if (wanted != null) {
        spark.conf().set(TIME_ZONE, wanted.getId());
      }
      settings.get(DriverProperty.CATALOG).ifPresent(name -> useCatalog(spark, name));
      settings.get(DriverProperty.SCHEMA).ifPresent(name -> useSchema(spark, name));
      return new Opened(spark, wanted != null ? wanted : zoneOf(spark));
    } catch (RuntimeException e) {
      spark.close();
      throw e;
    }
  }

  /**
   * A java.sql.Timestamp is an instant and also a wall clock in this JVM's zone. Only in a session
   * with that zone does it mean the same to a column of either kind.
   */
  private static @Nullable ZoneId wantedZone(ConnectionSettings settings) throws SQLException {
    String name = settings.get(DriverProperty.TIME_ZONE).orElse(null);
    if (name == null) {
      return settings.joinsSession() ? null : ZoneId.systemDefault();
    }
    try {
      return name.equalsIgnoreCase("server") ? null : ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw SqlErrors.of(
          "08001",
          "connect: timeZone is "
              + name
              + ", which is neither server nor a zone such as Europe/Paris.");
    }
  }

  private static ZoneId zoneOf(Spark spark) {
    return ZoneId.of(spark.conf().get(TIME_ZONE).orElse("UTC"), ZoneId.SHORT_IDS);
  }

  /** Follows a statement that may have set the zone. */
  void readZone(CallControl control) throws SQLException {
    zone = call(control, JdbcSession::zoneOf);
  }

  static Table useCatalog(Spark spark, String catalog) {
    return spark.sql("SET CATALOG " + SqlNames.qualified(List.of(catalog)));
  }

  /** With its catalog, a schema cannot be taken for a catalog of the same name. */
  static Table useSchema(Spark spark, String schema) {
    return spark.sql(
        "USE " + SqlNames.qualified(List.of(spark.catalog().currentCatalog(), schema)));
  }

  <T> T call(Work<T> work) throws SQLException {
    return call(new CallControl(0), work);
  }

  <T> T call(CallControl control, Work<T> work) throws SQLException {
    requireOpen();
    try {
      return calls.run(control, networkMillis, false, () -> work.run(spark));
    } finally {
      if (control.stopped() == CallControl.Stop.NETWORK_TIMEOUT) {
        close();
      }
    }
  }

  /** As {@link #call}, for work that reads tables and so must see what other connections wrote. */
  <T> T read(CallControl control, Work<T> work) throws SQLException {
    return call(
        control,
        spark -> {
          tables.refresh(spark);
          return work.run(spark);
        });
  }

  /** As {@link #read}, for work that may write. */
  <T> T write(ParsedSql sql, List<@Nullable Object> values, CallControl control, Work<T> work)
      throws SQLException {
    if (readOnly) {
      throw SqlErrors.of(
          "25006",
          "This connection is read-only, and the statement may write. It was not run. Call setReadOnly(false) first.");
    }
    boolean refused = false;
    try {
      return read(control, work);
    } catch (SQLSyntaxErrorException | SQLDataException e) {
      // A script may have written before it failed, and Spark's own overwrite deletes first.
      refused =
          e instanceof SQLSyntaxErrorException
              ? sql.kind() != StatementKind.OTHER
              : sql.insert() != null;
      throw e;
    } finally {
      if (!refused) {
        writes.incrementAndGet();
        announce(sql.targets(values));
      }
    }
  }

  private void announce(Set<List<String>> targets) {
    if (targets.isEmpty() || tables.isAlone()) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      // The time limit is for a write that has just found the server gone.
      Namespace here = call(new CallControl(10), Namespace::current);
      targets.forEach(name -> tables.wrote(here.qualify(name)));
    } catch (SQLException lost) {
      targets.forEach(tables::wrote);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Asks the server for a setting, which fails if the server or this session is gone. */
  boolean answers(int timeoutSeconds) {
    try {
      call(new CallControl(timeoutSeconds), spark -> spark.conf().get(TIME_ZONE));
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  boolean isClosed() {
    return closed;
  }

  void requireOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.of("08003", "This connection is closed.");
    }
  }

  void refuseWork() {
    closed = true;
  }

  void close() {
    refuseWork();
    tables.leave();
    try {
      spark.close();
    } finally {
      calls.close();
    }
  }
}
