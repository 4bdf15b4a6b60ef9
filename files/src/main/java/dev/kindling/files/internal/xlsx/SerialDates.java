package dev.kindling.files.internal.xlsx;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** Excel's dates: days since the end of 1899, or since 1904, kept to the millisecond. */
final class SerialDates {
  static final double MILLIS_IN_DAY = 86_400_000;

  /** The first day after 9999. */
  static final double END = 2_958_466;

  private static final LocalDateTime EPOCH = LocalDate.of(1899, 12, 30).atStartOfDay();

  /** Excel counts a 29 February 1900, so the days before this one are one off. */
  private static final int MARCH_1900 = 61;

  private static final int DAYS_TO_1904 = 1462;

  private SerialDates() {}

  static boolean holds(LocalDateTime time) {
    return time.getYear() < 10_000
        && !time.isBefore(EPOCH.plusDays(MARCH_1900))
        && time.truncatedTo(ChronoUnit.MILLIS).equals(time);
  }

  static double toSerial(LocalDateTime time) {
    return Duration.between(EPOCH, time).toMillis() / MILLIS_IN_DAY;
  }

  static LocalDateTime toTime(double serial, boolean since1904) {
    LocalDateTime time = EPOCH.plus(Duration.ofMillis(Math.round(serial * MILLIS_IN_DAY)));
    if (since1904) {
      return time.plusDays(DAYS_TO_1904);
    }
    return serial >= 1 && serial < MARCH_1900 - 1 ? time.plusDays(1) : time;
  }
}
