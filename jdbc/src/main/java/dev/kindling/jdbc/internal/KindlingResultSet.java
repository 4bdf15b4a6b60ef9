package dev.kindling.jdbc.internal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kindling.ColumnInfo;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cursor over frames, of which it holds one or two. One thread at a time may read it. */
public final class KindlingResultSet extends ValueGetters {
  private static final Column[] NO_ROW = {};

  final Warnings warnings = new Warnings();
  private final @Nullable KindlingStatement statement;
  private final List<ColumnInfo> infos;
  private final RowSource source;
  private final Map<String, Integer> labels = new HashMap<>();

  /** The columns of the current frame. There are none unless the cursor is on a row. */
  private Column[] columns = NO_ROW;

  private int rowsInFrame;
  private int row = -1;
  private long rowsBefore;
  private @Nullable Frame ahead;
  private @Nullable SQLException failure;
  private boolean ended;
  private int fetchSize;
  private volatile boolean closed;

  KindlingResultSet(
      @Nullable KindlingStatement statement,
      List<ColumnInfo> infos,
      RowSource source,
      ZoneId zone) {
    super(zone);
    this.statement = statement;
    this.infos = infos;
    this.source = source;
  }

  /** Rows that the driver made itself, which belong to no statement. */
  static KindlingResultSet of(Frame rows, ZoneId zone) {
    return new KindlingResultSet(
        null, JdbcTypes.columnsOf(rows.schema()), RowSource.of(rows), zone);
  }

  private void requireOpen() throws SQLException {
    if (isClosed()) {
      if (statement != null) {
        statement.session.requireOpen();
      }
      throw SqlErrors.of("24000", "This result is closed.");
    }
  }

  @Override
  Column column(int index) throws SQLException {
    requireOpen();
    if (index < 1 || index > columns.length) {
      SqlErrors.requireIndex("column", index, infos.size());
      throw SqlErrors.of(
          "24000",
          ended || failure != null
              ? "The result has no more rows."
              : "The result is before its first row. Call next() first.");
    }
    return columns[index - 1];
  }

  @Override
  int row() {
    return row;
  }

  @Override
  public boolean next() throws SQLException {
    requireOpen();
    if (row + 1 < rowsInFrame) {
      row++;
      return true;
    }
    rowsBefore += rowsInFrame;
    rowsInFrame = 0;
    row = -1;
    columns = NO_ROW;
    Frame frame = peek();
    ahead = null;
    ended = frame == null;
    if (frame != null) {
      columns = frame.columns().toArray(NO_ROW);
      rowsInFrame = frame.rowCount();
      row = 0;
    }
    return !ended;
  }

  /** After a failure this keeps failing, so that a cut result never looks whole. */
  private @Nullable Frame peek() throws SQLException {
    if (failure != null) {
      throw failure;
    }
    if (ahead == null && !ended) {
      try {
        ahead = source.next();
      } catch (SQLException e) {
        failure = e;
        source.close();
        throw e;
      }
    }
    return ahead;
  }

  /** Of several columns with one label, in any case, the first. */
  @Override
  public int findColumn(String label) throws SQLException {
    requireOpen();
    Integer known = labels.get(label);
    if (known != null) {
      return known;
    }
    List<String> names = Lists.transform(infos, ColumnInfo::name);
    int position = Iterables.indexOf(names, name -> name.equalsIgnoreCase(label));
    if (position < 0) {
      throw SqlErrors.of(
          "42703",
          "The result has no column `" + label + "`. It has " + String.join(", ", names) + ".");
    }
    labels.put(label, position + 1);
    return position + 1;
  }

  @Override
  public boolean wasNull() throws SQLException {
    requireOpen();
    return lastWasNull;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    requireOpen();
    return row < 0 && rowsBefore == 0 && peek() != null;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    requireOpen();
    return ended && rowsBefore > 0;
  }

  @Override
  public boolean isFirst() throws SQLException {
    requireOpen();
    return row == 0 && rowsBefore == 0;
  }

  @Override
  public boolean isLast() throws SQLException {
    requireOpen();
    return row >= 0 && row == rowsInFrame - 1 && peek() == null;
  }

  @Override
  public int getRow() throws SQLException {
    requireOpen();
    long number = row < 0 ? 0 : rowsBefore + row + 1;
    if (number > Integer.MAX_VALUE) {
      throw SqlErrors.of(
          SqlErrors.OUT_OF_RANGE, "getRow: this is row " + number + ", which an int cannot hold.");
    }
    return (int) number;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    requireOpen();
    return new KindlingResultSetMetaData(infos);
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    requireOpen();
    return statement;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    requireOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    requireOpen();
    warnings.clear();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    requireOpen();
    if (direction != FETCH_FORWARD) {
      throw SqlErrors.badArgument("setFetchDirection", "a result is read forward only.");
    }
  }

  @Override
  public int getFetchDirection() throws SQLException {
    requireOpen();
    return FETCH_FORWARD;
  }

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
  public int getType() throws SQLException {
    requireOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    requireOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    requireOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean isClosed() {
    return closed || (statement != null && statement.session.isClosed());
  }

  /** Closes this for its statement, which has gone on or been closed. */
  void release() {
    closed = true;
    source.close();
  }

  @Override
  public void close() {
    if (!closed) {
      release();
      if (statement != null) {
        statement.resultClosed();
      }
    }
  }
}
