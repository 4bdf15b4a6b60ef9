package dev.kindling;

import dev.kindling.internal.write.Writes;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What the server said of a write that succeeded. Immutable. */
public final class WriteResult {
  private final OptionalLong rows;
  private final Supplier<Map<String, Long>> counters;

  WriteResult(Writes.Written written) {
    this.rows = written.rows();
    this.counters = written.counters();
  }

  /** How many rows were written or, by an upsert, inserted or updated. Empty if it did not tell. */
  public OptionalLong rows() {
    return rows;
  }

  /**
   * What the table's functions counted, as {@link Query#counters} gives it.
   *
   * @throws QueryException if the server could not give the counters; the write has succeeded
   */
  public Map<String, Long> counters() {
    return counters.get();
  }

  @Override
  public String toString() {
    return rows.isPresent() ? "Rows written: " + rows.getAsLong() : "Written";
  }
}
