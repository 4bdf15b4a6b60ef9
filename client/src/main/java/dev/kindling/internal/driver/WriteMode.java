package dev.kindling.internal.driver;

/** What a write does with the rows that its target has. */
public enum WriteMode {
  /** Fails if the target exists. */
  CREATE,
  APPEND,
  OVERWRITE,
  OVERWRITE_PARTITIONS,
  UPSERT
}
