package dev.kindling.udf;

import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.StructVector;

/**
 * Which part of a table a function is working on.
 *
 * @param key the group's key columns; a row of no columns if the table is not grouped
 * @param partition the index of the Spark partition, from 0
 */
public record Part(Row key, int partition) {
  /** A partition of a table that is not grouped. */
  public static Part ofPartition(int partition) {
    return new Part(StructVector.of(Schema.of(), 1).rows().get(0), partition);
  }
}
