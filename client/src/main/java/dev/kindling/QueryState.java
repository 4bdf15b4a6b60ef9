package dev.kindling;

/** Where a {@link Query} stands. Every state but the first is final. */
public enum QueryState {
  /** The server is working, or has more rows than the client holds for a reader. */
  RUNNING,
  /** All rows, lines and counts have arrived. The rows may not have been read yet. */
  FINISHED,
  /** It ended with an error, which reading its rows throws. */
  FAILED,
  /** It was cancelled, closed early or timed out. */
  CANCELLED
}
