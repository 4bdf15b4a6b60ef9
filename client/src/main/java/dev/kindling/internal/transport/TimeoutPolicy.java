package dev.kindling.internal.transport;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long a transport waits.
 *
 * @param retry how long to keep trying after the last sign of life
 * @param silence how long a call may be silent before the connection is tested
 * @param timeout how long one query may take, or null for any time
 */
public record TimeoutPolicy(Duration retry, Duration silence, @Nullable Duration timeout) {
  /** A cluster that says it is starting gets this long. */
  static final Duration STARTING = Duration.ofMinutes(20);

  /** A server that has accepted the connection gets this long for its first answer. */
  static final Duration FIRST_ANSWER = Duration.ofMinutes(5);

  TimeoutPolicy withTimeout(@Nullable Duration limit) {
    return new TimeoutPolicy(retry, silence, limit);
  }

  /** How old a result stream may get before the server is told that it still has a reader. */
  Duration keepAlive() {
    return Comparators.min(silence.multipliedBy(3), Duration.ofMinutes(1));
  }
}
