package dev.kindling.jdbc.internal;

import dev.kindling.Query;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a running query. Each wait for the server can be cancelled, and can time out. */
final class QueryRows implements RowSource {
  private final JdbcSession session;
  private final CallControl control;
  private final Query query;
  private final Iterator<Frame> frames;
  private long rowsLeft;
  private @Nullable Frame first;
  private boolean ended;

  /**
   * Starts a query, and waits for its first rows, so that most errors come from {@code execute}.
   * This is part of the control's current call.
   */
  QueryRows(JdbcSession session, CallControl control, Table table, long maxRows) {
    this.session = session;
    this.control = control;
    this.rowsLeft = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.query = table.start();
    try {
      control.watch(query);
      frames = query.batches().iterator();
      first = fetch().orElse(null);
    } catch (RuntimeException | Error e) {
      query.close();
      throw e;
    }
  }

  private Optional<Frame> fetch() {
    Frame frame = frames.hasNext() ? frames.next() : null;
    if (frame != null) {
      frame = frame.rowCount() > rowsLeft ? frame.head((int) rowsLeft) : frame;
      rowsLeft -= frame.rowCount();
    }
    ended = frame == null || rowsLeft == 0;
    if (ended) {
      query.close();
    }
    return Optional.ofNullable(frame);
  }

  @Override
  public @Nullable Frame next() throws SQLException {
    Frame ready = first;
    first = null;
    return ready != null || ended ? ready : session.call(control, spark -> fetch()).orElse(null);
  }

  @Override
  public void close() {
    query.close();
  }
}
