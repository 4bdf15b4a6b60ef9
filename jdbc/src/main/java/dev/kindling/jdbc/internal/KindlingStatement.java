package dev.kindling.jdbc.internal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.kindling.frame.Frame;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. One thread at a time may use it, but any may cancel or close it. */
public class KindlingStatement implements Statement, SelfWrapper {
  /** What the caller takes a statement to give. */
  enum Expected {
    ROWS,
    COUNT,
    EITHER
  }

  /** One entry of a batch. */
  record Entry(ParsedSql sql, List<@Nullable Object> values) {}

  final JdbcSession session;
  private final KindlingConnection connection;
  private List<Entry> batch = new ArrayList<>();
  private volatile @Nullable CallControl control;
  private volatile @Nullable KindlingResultSet rows;
  private volatile boolean closed;
  private long count = -1;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean escapes = true;
  private boolean poolable;
  private boolean closesOnCompletion;

  KindlingStatement(KindlingConnection connection) {
    this.connection = connection;
    this.session = connection.session();
    this.poolable = this instanceof PreparedStatement;
  }

  final void requireOpen() throws SQLException {
    session.requireOpen();
    if (closed) {
      throw SqlErrors.of("HY010", "This statement is closed.");
    }
  }

  /** Reads the text that one of {@link Statement}'s own methods was given. */
  ParsedSql parse(String sql) throws SQLException {
    requireOpen();
    return ParsedSql.of(sql, escapes);
  }

  /** Makes a new call the one that {@link #cancel} stops. */
  final CallControl newControl() throws SQLException {
    CallControl next = new CallControl(timeoutSeconds);
    control = next;
    requireOpen();
    return next;
  }

  /** Runs a statement, and tells whether it gave rows. One of the wrong kind is not run. */
  final boolean run(ParsedSql sql, List<@Nullable Object> values, Expected expected)
      throws SQLException {
    dropResult();
    requireKind(sql, expected);
    StatementRunner.Outcome outcome =
        new StatementRunner(session, newControl(), maxRows).run(sql, values);
    RowSource source = outcome.rows();
    if (source == null || expected == Expected.COUNT) {
      count = countOf(sql, outcome);
      return false;
    }
    rows = new KindlingResultSet(this, outcome.columns(), source, session.zone);
    if (closed) {
      dropResult();
      requireOpen();
    }
    return true;
  }

  private static void requireKind(ParsedSql sql, Expected expected) throws SQLException {
    if (expected == Expected.ROWS && sql.kind().givesNoRows()) {
      throw SqlErrors.of(
          "07005",
          "executeQuery: the statement gives no rows, and was not run. Use executeUpdate or execute.");
    }
    if (expected == Expected.COUNT && sql.kind().givesRows()) {
      throw SqlErrors.of(
          "07003", "The statement gives rows, and was not run. Use executeQuery or execute.");
    }
  }

  /** Drops any rows, such as those with which SET repeats the setting. */
  private static long countOf(ParsedSql sql, StatementRunner.Outcome outcome) {
    if (outcome.rows() == null) {
      return outcome.count();
    }
    outcome.rows().close();
    return sql.kind().mayWrite() ? StatementRunner.UNKNOWN_COUNT : 0;
  }

  final ResultSet query(ParsedSql sql, List<@Nullable Object> values) throws SQLException {
    run(sql, values, Expected.ROWS);
    ResultSet result = getResultSet();
    if (result == null) {
      throw SqlErrors.of(
          "07005", "executeQuery: the statement ran, and gave no rows. Use execute for it.");
    }
    return result;
  }

  final long update(ParsedSql sql, List<@Nullable Object> values) throws SQLException {
    run(sql, values, Expected.COUNT);
    return count;
  }

  /** A count that an int cannot hold is not cut to one that it can. */
  static int smallCount(long count) {
    return count > Integer.MAX_VALUE ? SUCCESS_NO_INFO : (int) count;
  }

  private void dropResult() {
    KindlingResultSet old = rows;
    rows = null;
    count = -1;
    if (old != null) {
      old.release();
    }
  }

  /** The caller has closed a result of this statement. */
  final void resultClosed() {
    if (closesOnCompletion) {
      close();
    }
  }

  // Running

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(parse(sql), List.of());
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(parse(sql), List.of(), Expected.EITHER);
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return smallCount(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(parse(sql), List.of());
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public void cancel() throws SQLException {
    requireOpen();
    stop();
  }

  private void stop() {
    CallControl current = control;
    if (current != null) {
      current.stop(CallControl.Stop.CANCEL);
    }
  }

  // Batches

  @Override
  public void addBatch(String sql) throws SQLException {
    add(new Entry(parse(sql), List.of()));
  }

  final void add(Entry entry) {
    batch.add(entry);
  }

  @Override
  public void clearBatch() throws SQLException {
    requireOpen();
    batch = new ArrayList<>();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(KindlingStatement::smallCount).toArray();
  }

  /** The first failure ends the batch, and its error has the counts of the entries that ran. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<Entry> entries = batch;
    clearBatch();
    dropResult();
    StatementRunner runner = new StatementRunner(session, newControl(), 0);
    long[] counts = new long[entries.size()];
    int done = 0;
    try {
      for (Entry entry : entries) {
        requireKind(entry.sql(), Expected.COUNT);
      }
      Entry first = Iterables.getFirst(entries, null);
      if (first != null && !first.values().isEmpty() && StatementRunner.appends(first.sql())) {
        Arrays.fill(counts, runner.append(first.sql(), Lists.transform(entries, Entry::values)));
        return counts;
      }
      for (Entry entry : entries) {
        counts[done] = countOf(entry.sql(), runner.run(entry.sql(), entry.values()));
        done++;
      }
      return counts;
    } catch (SQLException e) {
      String earlier =
          done == 0
              ? ""
              : "\n  This was entry "
                  + (done + 1)
                  + " of the batch. Those before it have taken effect.";
      BatchUpdateException failure =
          new BatchUpdateException(
              e.getMessage() + earlier, e.getSQLState(), 0, Arrays.copyOf(counts, done), e);
      failure.setNextException(e);
      throw failure;
    }
  }

  // Results

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    requireOpen();
    return rows;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return smallCount(getLargeUpdateCount());
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    requireOpen();
    return count;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    requireOpen();
    dropResult();
    return false;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlErrors.unsupported(
          "getMoreResults", "a statement has one result, which cannot be kept past its end.");
    }
    return getMoreResults();
  }

  /** Spark tells of no keys, so there are no rows. */
  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    requireOpen();
    return KindlingResultSet.of(Frame.builder("GENERATED_KEY long").build(), session.zone);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    requireOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    requireOpen();
  }

  // Settings

  @Override
  public int getMaxRows() throws SQLException {
    return Ints.saturatedCast(getLargeMaxRows());
  }

  @Override
  public void setMaxRows(int max) throws SQLException {
    setLargeMaxRows(max);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    requireOpen();
    return maxRows;
  }

  @Override
  public void setLargeMaxRows(long max) throws SQLException {
    requireOpen();
    SqlErrors.requireNotNegative("setMaxRows", max);
    maxRows = max;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    requireOpen();
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    requireOpen();
    SqlErrors.requireNotNegative("setQueryTimeout", seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    requireOpen();
    return 0;
  }

  @Override
  public void setMaxFieldSize(int max) throws SQLException {
    requireOpen();
    SqlErrors.requireNotNegative("setMaxFieldSize", max);
    if (max > 0) {
      throw SqlErrors.unsupported(
          "setMaxFieldSize", "values are never cut. Use substr in the query.");
    }
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    requireOpen();
    escapes = enable;
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    requireOpen();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    requireOpen();
    if (direction != ResultSet.FETCH_FORWARD
        && direction != ResultSet.FETCH_REVERSE
        && direction != ResultSet.FETCH_UNKNOWN) {
      throw SqlErrors.badArgument(
          "setFetchDirection", direction + " is none of ResultSet's FETCH constants.");
    }
  }

  @Override
  public int getFetchDirection() throws SQLException {
    requireOpen();
    return ResultSet.FETCH_FORWARD;
  }

  /** The server chooses how many rows it sends at a time, so this changes nothing. */
  @Override
  public void setFetchSize(int size) throws SQLException {
    requireOpen();
    SqlErrors.requireNotNegative("setFetchSize", size);
    fetchSize = size;
  }

  @Override
  public int getFetchSize() throws SQLException {
    requireOpen();
    return fetchSize;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    requireOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetType() throws SQLException {
    requireOpen();
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    requireOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setPoolable(boolean wanted) throws SQLException {
    requireOpen();
    poolable = wanted;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    requireOpen();
    return poolable;
  }

  // Quoting. JDBC's own versions double the quote, which is not how Spark reads text.

  @Override
  public String enquoteLiteral(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024") + "'";
  }

  @Override
  public String enquoteNCharLiteral(String value) {
    return enquoteLiteral(value);
  }

  @Override
  public String enquoteIdentifier(String identifier, boolean alwaysQuote) throws SQLException {
    if (!alwaysQuote && isSimpleIdentifier(identifier)) {
      return identifier;
    }
    List<Token> tokens = SqlLexer.tokens(identifier);
    boolean quoted =
        tokens.size() == 1
            && tokens.get(0).kind() == Token.Kind.QUOTED_NAME
            && tokens.get(0).text().equals(identifier);
    try {
      return SqlNames.qualified(List.of(quoted ? tokens.get(0).name() : identifier));
    } catch (IllegalArgumentException e) {
      throw SqlErrors.of("42602", "enquoteIdentifier: " + e.getMessage());
    }
  }

  // Lifetime

  @Override
  public Connection getConnection() throws SQLException {
    requireOpen();
    return connection;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    requireOpen();
    closesOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    requireOpen();
    return closesOnCompletion;
  }

  @Override
  public boolean isClosed() {
    return closed || session.isClosed();
  }

  @Override
  public void close() {
    closed = true;
    stop();
    KindlingResultSet open = rows;
    if (open != null) {
      open.release();
    }
  }
}
