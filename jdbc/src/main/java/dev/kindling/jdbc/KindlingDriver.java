package dev.kindling.jdbc;

import dev.kindling.jdbc.internal.ConnectionSettings;
import dev.kindling.jdbc.internal.KindlingConnection;
import dev.kindling.jdbc.internal.KindlingDatabaseMetaData;
import dev.kindling.jdbc.internal.StaleTables;
import dev.kindling.tools.Release;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver for Spark Connect, which {@link DriverManager} finds by itself. Thread-safe.
 *
 * <p>{@code jdbc:kindling://host:port/;key=value} takes the usual connection string, and {@code
 * jdbc:kindling:} connects to what {@code Spark.connect()} finds. {@code
 * connection.unwrap(Spark.class)} gives the connection's session.
 */
public final class KindlingDriver implements Driver {
  /** Pools and tools make drivers of their own, and all their connections must agree. */
  private static final StaleTables STALE_TABLES = new StaleTables();

  static {
    try {
      DriverManager.registerDriver(new KindlingDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** A driver, for tools that make their own. */
  public KindlingDriver() {}

  /** Connects, or gives null if the URL is another driver's. */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? new KindlingConnection(new ConnectionSettings(url, properties), STALE_TABLES)
        : null;
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    if (url == null) {
      throw new SQLException("The JDBC URL is null.", "08001");
    }
    return ConnectionSettings.accepts(url);
  }

  /** Every property, with its value unless that is a secret. Makes no network call. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties properties)
      throws SQLException {
    return new ConnectionSettings(
            url != null && acceptsURL(url) ? url : "jdbc:kindling:", properties)
        .describe();
  }

  @Override
  public int getMajorVersion() {
    return KindlingDatabaseMetaData.versionPart(Release.version(), 0);
  }

  @Override
  public int getMinorVersion() {
    return KindlingDatabaseMetaData.versionPart(Release.version(), 1);
  }

  /** False, since compliance needs transactions. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  /** The logger that the self-contained jar writes to. The plain jar logs through SLF4J. */
  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("dev.kindling");
  }
}
