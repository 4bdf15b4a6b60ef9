package dev.kindling.jdbc.internal;

import dev.kindling.frame.Frame;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a result, a frame at a time. */
interface RowSource {
  /** The next frame, which is never empty, or null after the last. */
  @Nullable Frame next() throws SQLException;

  /** Stops the query if it is running. Any thread may call this. */
  void close();

  /** Rows that are all here. */
  static RowSource of(Frame rows) {
    return new RowSource() {
      private boolean taken = rows.rowCount() == 0;

      @Override
      public @Nullable Frame next() {
        Frame next = taken ? null : rows;
        taken = true;
        return next;
      }

      @Override
      public void close() {}
    };
  }
}
