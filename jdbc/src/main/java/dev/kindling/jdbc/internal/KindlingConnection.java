package dev.kindling.jdbc.internal;

import com.google.common.base.Strings;
import dev.kindling.Spark;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One Spark session. Thread-safe. */
public final class KindlingConnection implements Connection, SelfWrapper {
  private static final String NO_TRANSACTIONS = "Spark has no transactions.";

  private final ConnectionSettings settings;
  private final JdbcSession session;
  private final Warnings warnings = new Warnings();
  private final Properties clientInfo = new Properties();
  private volatile boolean autoCommit = true;

  /** Connects. */
  public KindlingConnection(ConnectionSettings settings, StaleTables shared) throws SQLException {
    this.settings = settings;
    this.session = JdbcSession.open(settings, shared);
  }

  JdbcSession session() {
    return session;
  }

  String url() {
    return settings.shownUrl();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    session.requireOpen();
    return type == Spark.class ? type.cast(session.spark) : SelfWrapper.super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Spark.class || SelfWrapper.super.isWrapperFor(type);
  }

  // Statements

  @Override
  public Statement createStatement() throws SQLException {
    session.requireOpen();
    return new KindlingStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    warnOfCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    session.requireOpen();
    return new KindlingPreparedStatement(this, ParsedSql.of(sql, true));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    warnOfCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  private void warnOfCursor(int type, int concurrency) {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warnings.add("Results are forward-only and read-only, whatever was asked for.");
    }
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported(
        "prepareCall", "there are no output parameters. Run CALL with prepareStatement.");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return prepareCall(sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareCall(sql);
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    session.requireOpen();
    return ParsedSql.of(sql, true).text();
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    session.requireOpen();
    return new KindlingDatabaseMetaData(this);
  }

  // Transactions

  @Override
  public void setAutoCommit(boolean wanted) throws SQLException {
    session.requireOpen();
    if (wanted != autoCommit) {
      session.writes.set(0);
    }
    if (!wanted) {
      warnings.add(
          NO_TRANSACTIONS
              + " Each statement takes effect at once, and rollback fails after a write.");
    }
    autoCommit = wanted;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    session.requireOpen();
    return autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    endTransaction("commit");
  }

  @Override
  public void rollback() throws SQLException {
    int writes = endTransaction("rollback");
    if (writes > 0) {
      throw SqlErrors.unsupported(
          "rollback",
          NO_TRANSACTIONS
              + " Nothing was undone: what "
              + (writes == 1 ? "1 statement" : writes + " statements")
              + " wrote since the last commit stays written.");
    }
  }

  /** Gives the number of writes since the last commit or rollback. */
  private int endTransaction(String call) throws SQLException {
    session.requireOpen();
    if (autoCommit) {
      throw SqlErrors.of(
          "25000", call + ": the connection is in auto-commit mode. " + NO_TRANSACTIONS);
    }
    return session.writes.getAndSet(0);
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    session.requireOpen();
    if (level != TRANSACTION_NONE) {
      warnings.add(NO_TRANSACTIONS + " The isolation level stays TRANSACTION_NONE.");
    }
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    session.requireOpen();
    return TRANSACTION_NONE;
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw SqlErrors.unsupported("setSavepoint", NO_TRANSACTIONS);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return setSavepoint();
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("rollback", NO_TRANSACTIONS + " Nothing was undone.");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("releaseSavepoint", NO_TRANSACTIONS);
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    session.requireOpen();
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT) {
      throw SqlErrors.unsupported("setHoldability", "a commit closes no result.");
    }
  }

  @Override
  public int getHoldability() throws SQLException {
    session.requireOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  // Settings

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    session.requireOpen();
    session.readOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    session.requireOpen();
    return session.readOnly;
  }

  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    session.requireOpen();
    if (catalog != null && !catalog.isEmpty()) {
      session.call(spark -> JdbcSession.useCatalog(spark, catalog));
    }
  }

  @Override
  public String getCatalog() throws SQLException {
    return session.call(Namespace::current).catalog();
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    session.requireOpen();
    if (schema != null && !schema.isEmpty()) {
      session.call(spark -> JdbcSession.useSchema(spark, schema));
    }
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    return Strings.emptyToNull(String.join(".", session.call(Namespace::current).schema()));
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    session.requireOpen();
    SqlErrors.requireNotNegative("setNetworkTimeout", milliseconds);
    session.networkMillis = milliseconds;
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    session.requireOpen();
    return session.networkMillis;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    session.requireOpen();
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    session.requireOpen();
    Values.requireNoTypeMap("setTypeMap", map);
  }

  /** Client information is kept for whoever asks, and the server does not see it. */
  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    requireOpenForClientInfo();
    if (value == null) {
      clientInfo.remove(name);
    } else {
      clientInfo.setProperty(name, value);
    }
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    requireOpenForClientInfo();
    clientInfo.clear();
    clientInfo.putAll(properties);
  }

  private void requireOpenForClientInfo() throws SQLClientInfoException {
    if (isClosed()) {
      throw new SQLClientInfoException("This connection is closed.", "08003", Map.of());
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    return getClientInfo().getProperty(name);
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    session.requireOpen();
    return (Properties) clientInfo.clone();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    session.requireOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    session.requireOpen();
    warnings.clear();
  }

  // Values

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    session.requireOpen();
    return KindlingArray.create(typeName, elements, session.zone);
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    session.requireOpen();
    return KindlingStruct.create(typeName, attributes, session.zone);
  }

  @Override
  public Clob createClob() throws SQLException {
    throw SqlErrors.unsupported("createClob", "Spark has no large objects. Use setString.");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw SqlErrors.unsupported("createNClob", "Spark has no large objects. Use setString.");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw SqlErrors.unsupported("createBlob", "Spark has no large objects. Use setBytes.");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw SqlErrors.unsupported("createSQLXML", "Spark has no XML type. Use setString.");
  }

  // Lifetime

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    SqlErrors.requireNotNegative("isValid", timeoutSeconds);
    return session.answers(timeoutSeconds);
  }

  @Override
  public boolean isClosed() {
    return session.isClosed();
  }

  @Override
  public void close() {
    session.close();
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlErrors.badArgument("abort", "the executor is null.");
    }
    session.refuseWork();
    executor.execute(session::close);
  }

  @Override
  public String toString() {
    return session.spark.toString();
  }
}
