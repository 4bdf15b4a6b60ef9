package dev.kindling.internal.plan;

/** What can be relied on about where rows lie in their partitions. Later is less. */
public enum Layout {
  /** Each row has the same partition and place in every query, as in a scan of files. */
  FIXED,

  /** The rows follow each other in a meaningful order, but partitions may be cut elsewhere. */
  IN_ORDER,

  /** Nothing: the rows have been through a shuffle. */
  SHUFFLED
}
