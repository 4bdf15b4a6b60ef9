package dev.kindling.internal.transport;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long a transport waits.
 *
 * @param retry how long to keep trying after the last sign of life
 * @param silence how long a call may be silent before the connection is tested
 * @param timeout how long one query may take, or null for any time
 */
public record Patience(Duration retry, Duration silence, @Nullable Duration timeout) {
  /** A cluster that says it is starting gets this long. */
  static final Duration STARTING = Duration.ofMinutes(20);
}
