package dev.kindling.local.internal;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Lets several servers share the warehouse's metastore. Embedded Derby admits one process, so each
 * takes a turn: it opens the database on first use, and shuts it down when another is waiting and
 * no connection is open. The system frees the turn of a process that is killed.
 *
 * <p>Like {@link ServerMain}, this is copied to the server, so it uses only the JDK and has no
 * nested class. Thread-safe.
 */
public final class MetastoreDriver implements Driver {
  static final String URL = "jdbc:kindling-metastore";
  static final String FOLDER_PROPERTY = "kindling.warehouse";
  static final String TABLES = "tables";

  /** The bytes of the lock file: one for whoever has the turn, and one for whoever is next. */
  private static final int TURN = 0;

  private static final int NEXT = 1;

  private static final long POLL_MILLIS = 25;
  private static final long WAIT_MINUTES = 3;

  /** Opening the database takes a few tenths of a second, so a turn outlasts short pauses. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** The metastore makes instances of its own, but a process has one turn. */
  private static final MetastoreDriver SHARED = new MetastoreDriver();

  static {
    try {
      DriverManager.registerDriver(SHARED);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private final Path folder = Path.of(System.getProperty(FOLDER_PROPERTY, ""));
  private @Nullable FileChannel locks;
  private @Nullable FileLock turn;
  private int open;
  private long turnBegan;
  private long lastClosed;

  /** Called by the metastore. */
  public MetastoreDriver() {}

  @Override
  public @Nullable Connection connect(String url, Properties unused) throws SQLException {
    return acceptsURL(url) ? SHARED.open() : null;
  }

  private synchronized Connection open() throws SQLException {
    try {
      if (turn == null) {
        takeTurn();
      }
    } catch (IOException e) {
      throw new SQLException("The local warehouse " + folder + " cannot be opened: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("Waiting for the local warehouse was cancelled.", e);
    }
    return counted(derby("create"));
  }

  private Connection derby(String action) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("databaseName", folder.resolve("metastore").toString());
    settings.setProperty(action, "true");
    return DriverManager.getConnection("jdbc:derby:", settings);
  }

  private Connection counted(Connection connection) {
    open++;
    AtomicBoolean closed = new AtomicBoolean();
    return (Connection)
        Proxy.newProxyInstance(
            MetastoreDriver.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                if (method.getName().equals("close") && !closed.getAndSet(true)) {
                  countClose();
                }
              }
            });
  }

  private synchronized void countClose() {
    open--;
    lastClosed = System.nanoTime();
  }

  private void takeTurn() throws IOException, InterruptedException, SQLException {
    if (locks == null) {
      locks =
          FileChannel.open(
              folder.resolve("metastore.lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE);
    }
    FileChannel channel = locks;
    FileLock next = await(channel, NEXT);
    FileLock taken;
    try {
      taken = await(channel, TURN);
    } finally {
      next.release();
    }
    try {
      prepare();
    } catch (IOException | SQLException | RuntimeException e) {
      endTurn(taken);
      throw e;
    }
    turn = taken;
    turnBegan = System.nanoTime();
    Thread watcher = new Thread(() -> giveWayWhenAsked(channel, taken), "kindling-metastore");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** This polls, since an interrupt in {@link FileChannel#lock} would close the channel. */
  private FileLock await(FileChannel channel, int position)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(WAIT_MINUTES);
    while (System.nanoTime() < deadline) {
      FileLock lock = channel.tryLock(position, 1, false);
      if (lock != null) {
        return lock;
      }
      Thread.sleep(POLL_MILLIS);
    }
    throw new IOException("another Spark has held it for " + WAIT_MINUTES + " minutes");
  }

  private void giveWayWhenAsked(FileChannel channel, FileLock taken) {
    try {
      do {
        Thread.sleep(POLL_MILLIS);
      } while (!gaveWay(channel, taken));
    } catch (IOException | InterruptedException e) {
      System.err.println("This server keeps the metastore to itself: " + e);
    }
  }

  private synchronized boolean gaveWay(FileChannel channel, FileLock taken) throws IOException {
    long now = System.nanoTime();
    if (open > 0 || (now - lastClosed < PAUSE_NANOS && now - turnBegan < TURN_NANOS)) {
      return false;
    }
    FileLock next = channel.tryLock(NEXT, 1, false);
    if (next != null) {
      next.release();
      return false;
    }
    turn = null;
    endTurn(taken);
    return true;
  }

  private void endTurn(FileLock taken) throws IOException {
    try {
      derby("shutdown").close();
    } catch (SQLException e) {
      // Derby reports a successful shutdown by throwing.
    }
    taken.release();
  }

  /** Clears a database whose creation was cut short, and follows a warehouse that has moved. */
  private void prepare() throws IOException, SQLException {
    Path record = folder.resolve("location");
    String now = location(folder);
    if (!Files.exists(record)) {
      // The record is written before the first table can be, so nothing of value is here.
      if (!Files.exists(folder.resolve("metastore/service.properties"))) {
        ServerMain.delete(folder.resolve("metastore").toFile());
      }
      derby("create").close();
    } else if (Files.readString(record).equals(now)) {
      return;
    } else {
      relocate(Files.readString(record), now);
    }
    Files.move(
        Files.writeString(folder.resolve("location.new"), now),
        record,
        StandardCopyOption.ATOMIC_MOVE);
  }

  /** The folder of the tables, as Hadoop and the metastore spell it. */
  static String location(Path warehouse) {
    return "file:" + warehouse.resolve(TABLES).toUri().getPath().replaceFirst("/$", "");
  }

  /** The metastore holds absolute paths, and a table whose folder is missing reads as empty. */
  private void relocate(String before, String now) throws SQLException {
    try (Connection connection = derby("create")) {
      for (List<String> place :
          List.of(
              List.of("DBS", "DB_LOCATION_URI"),
              List.of("SDS", "LOCATION"),
              List.of("SERDE_PARAMS", "PARAM_VALUE"))) {
        String text =
            "UPDATE %1$s SET %2$s = CAST(? AS VARCHAR(4000)) || SUBSTR(%2$s, ?) WHERE LOCATE(?, %2$s || '/') = 1";
        try (PreparedStatement update =
            connection.prepareStatement(text.formatted(place.get(0), place.get(1)))) {
          update.setString(1, now);
          update.setInt(2, before.length() + 1);
          update.setString(3, before + "/");
          update.executeUpdate();
        } catch (SQLException e) {
          // The metastore makes each of its own tables when it first needs it.
          if (!"42X05".equals(e.getSQLState())) {
            throw e;
          }
        }
      }
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.equals(URL);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
