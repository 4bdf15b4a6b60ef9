package dev.kindling.internal.report;

/** The way by which a function said a line. Other class loaders know these by their names. */
public enum Channel {
  STDOUT,
  STDERR,
  LOGGER,
  WARNING,
  /** Kindling's own remark about the lines, as that some were dropped. */
  NOTICE
}
