package dev.kindling.udf;

import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.StructVector;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a table a function is working on, and the function's way to count and warn. Any
 * thread may use it. Two are equal if their keys and partitions are.
 */
public final class Part {
  private static final int NAME_CHARS = 200;

  private final Row key;
  private final int partition;
  private final @Nullable ObjLongConsumer<String> counts;
  private final @Nullable Consumer<String> warnings;

  /** A part for calling a function directly. It prints warnings to stderr, and keeps no counts. */
  public Part(Row key, int partition) {
    this.key = key;
    this.partition = partition;
    this.counts = null;
    this.warnings = null;
  }

  /** A part that hands each count and warning on, as a test of a function may want. */
  public Part(Row key, int partition, ObjLongConsumer<String> counts, Consumer<String> warnings) {
    this.key = key;
    this.partition = partition;
    this.counts = counts;
    this.warnings = warnings;
  }

  /** A partition of a table that is not grouped. */
  public static Part ofPartition(int partition) {
    return new Part(StructVector.of(Schema.of(), 1).rows().get(0), partition);
  }

  /** The group's key columns; a row of no columns if the table is not grouped. */
  public Row key() {
    return key;
  }

  /** The index of the Spark partition, from 0. */
  public int partition() {
    return partition;
  }

  /**
   * Adds to one of the query's counters, which {@code Query.counters()} gives. A task that Spark
   * runs again is counted once.
   *
   * @throws IllegalArgumentException if the name is empty or has over 200 characters
   */
  public void count(String name, long n) {
    if (Objects.requireNonNull(name, "count: the name is null").isEmpty()
        || name.length() > NAME_CHARS) {
      throw new IllegalArgumentException(
          "count: a counter's name must have 1 to "
              + NAME_CHARS
              + " characters, but has "
              + name.length()
              + ".");
    }
    if (counts != null) {
      counts.accept(name, n);
    }
  }

  /** Sends the client a warning that is labelled with this part. The query goes on. */
  public void warn(String text) {
    if (warnings != null) {
      warnings.accept(String.valueOf(text));
    } else {
      System.err.println("warning: " + text);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Part that && key.equals(that.key) && partition == that.partition;
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, partition);
  }

  @Override
  public String toString() {
    return "Part[key=" + key + ", partition=" + partition + "]";
  }
}
