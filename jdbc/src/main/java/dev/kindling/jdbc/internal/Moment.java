package dev.kindling.jdbc.internal;

import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.TimeZone;

/**
 * A java.sql.Timestamp given as a parameter. It is an instant, but to a column without a zone it is
 * the wall clock in the zone of the calendar that came with it.
 *
 * @param held the instant that the object holds
 */
record Moment(Instant held, TimeZone zone) {
  LocalDateTime wallClock() throws SQLException {
    return LegacyTimes.wallClock(held.toEpochMilli(), zone)
        .withNano(held.get(ChronoField.NANO_OF_SECOND));
  }

  /** The instant at which the zone's clocks showed what the object shows. */
  Instant instant() throws SQLException {
    return LegacyTimes.showsRightly(held, zone)
        ? held
        : wallClock().atZone(LegacyTimes.idOf(zone)).toInstant();
  }

  @Override
  public String toString() {
    return held.toString();
  }
}
