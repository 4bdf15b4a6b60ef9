package dev.kindling.frame;

import dev.kindling.internal.vector.StructBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Frame} of a known schema a row at a time. Not thread-safe. */
public final class FrameBuilder {
  private final StructBuilder rows;
  private boolean broken;

  FrameBuilder(Schema schema) {
    this.rows = new StructBuilder(schema, 16);
  }

  /**
   * Adds a row: a value or null for each column, in order. Values convert only without loss.
   *
   * @throws IllegalArgumentException if a value does not fit its column; the builder is then spent
   */
  public FrameBuilder add(@Nullable Object... values) {
    requireIntact();
    broken = true;
    rows.addFields(Arrays.asList(values));
    broken = false;
    return this;
  }

  /** The rows added so far. */
  public Frame build() {
    requireIntact();
    return new Frame(rows.build());
  }

  private void requireIntact() {
    if (broken) {
      throw new IllegalStateException("this builder refused a row, and cannot be used further");
    }
  }
}
