package dev.kindling;

import java.util.OptionalLong;

/** What the server said of a write that succeeded. Immutable. */
public final class WriteResult {
  private final OptionalLong rows;

  WriteResult(OptionalLong rows) {
    this.rows = rows;
  }

  /** How many rows were written or, by an upsert, inserted or updated. Empty if it did not tell. */
  public OptionalLong rows() {
    return rows;
  }

  @Override
  public String toString() {
    return rows.isPresent() ? "Rows written: " + rows.getAsLong() : "Written";
  }
}
