package dev.kindling.jdbc.internal;

import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.TimeZone;

/**
 * A java.sql.Timestamp given as a parameter. It is an instant, but to a column without a zone it is
 * the wall clock in the zone of the calendar that came with it.
 */
record Moment(Instant instant, TimeZone zone) {
  LocalDateTime wallClock() throws SQLException {
    return LegacyTimes.wallClock(instant.toEpochMilli(), zone)
        .withNano(instant.get(ChronoField.NANO_OF_SECOND));
  }

  @Override
  public String toString() {
    return instant.toString();
  }
}
