package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.ConversionException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the texts of a column are dates or timestamps, and in which order their parts stand. */
public final class DateReading {
  private final boolean orderIsGiven;
  private final Set<DateOrder> orders;
  private boolean possible = true;
  private boolean hasTime;
  private boolean hasZone;
  private boolean lacksZone;
  private @Nullable String twoReadings;
  private @Nullable String noCentury;

  public DateReading(@Nullable DateOrder given) {
    orderIsGiven = given != null;
    orders = given == null ? EnumSet.allOf(DateOrder.class) : EnumSet.of(given);
  }

  public void see(String text, Supplier<String> place) {
    SpelledDate date = possible ? SpelledDate.scan(text) : null;
    if (date == null || !narrow(date)) {
      possible = false;
      return;
    }
    hasTime |= date.time() != null;
    hasZone |= date.zone() != null;
    lacksZone |= date.zone() == null;
    possible = !(hasZone && lacksZone) && (date.time() == null || isInMicros(date.time()));
    if (noCentury == null && !orderIsGiven && date.hasShortYear()) {
      noCentury = text + " on " + place.get();
    }
    if (twoReadings == null
        && date.form() == SpelledDate.Form.YEAR_LAST
        && date.first() != date.second()) {
      twoReadings = text + " on " + place.get();
    }
  }

  @SuppressWarnings("JavaLocalTimeGetNano") // Only the fraction of the second matters.
  private static boolean isInMicros(LocalTime time) {
    return time.getNano() % 1000 == 0;
  }

  /** Keeps the orders that read this date, unless none does. */
  private boolean narrow(SpelledDate date) {
    for (DateOrder order : orders) {
      if (date.date(order) != null) {
        if (date.form() != SpelledDate.Form.ISO) {
          orders.removeIf(other -> date.date(other) == null);
        }
        return true;
      }
    }
    return false;
  }

  /** Whether every text so far is a date in some one order. */
  public boolean isPossible() {
    return possible;
  }

  public DataType type() {
    if (hasZone) {
      return Simple.TIMESTAMP;
    }
    return hasTime ? Simple.TIMESTAMP_NTZ : Simple.DATE;
  }

  /** Lets a column whose days are all below 13 follow the other columns of its file. */
  public static void agree(Collection<DateReading> columns) {
    Set<DateOrder> shown = EnumSet.noneOf(DateOrder.class);
    for (DateReading column : columns) {
      if (column.possible && column.twoReadings != null && column.doubt() == null) {
        shown.addAll(column.orders);
      }
    }
    for (DateReading column : columns) {
      if (shown.size() == 1 && column.orders.containsAll(shown)) {
        column.orders.retainAll(shown);
      }
    }
  }

  /** The choice that the user must make, or null if the column has one reading. */
  public @Nullable String doubt() {
    if (noCentury != null) {
      return noCentury
          + " has a year of two digits. To read those as 1969 to 2068, name the order of the parts (dateOrder, --date-order dmy, mdy or ymd).";
    }
    return twoReadings != null && orders.size() > 1
        ? twoReadings
            + " may have the day or the month first. Name the order (dateOrder, --date-order dmy or mdy)."
        : null;
  }

  public static boolean reads(DataType type) {
    return type == Simple.DATE || type == Simple.TIMESTAMP || type == Simple.TIMESTAMP_NTZ;
  }

  /** The value of a text as one of the types that this {@link #reads}. */
  public Object parse(String text, DataType type) {
    SpelledDate spelled = SpelledDate.scan(text);
    LocalDate date = spelled == null ? null : spelled.date(orders.iterator().next());
    if (spelled == null || date == null) {
      throw ConversionException.doesNotFit(text, type);
    }
    if (spelled.zone() == null && type == Simple.TIMESTAMP) {
      throw ConversionException.doesNotFit(
          text, "timestamp, which needs a zone. The type without one is timestamp_ntz");
    }
    LocalTime time = Objects.requireNonNullElse(spelled.time(), LocalTime.MIDNIGHT);
    if (spelled.zone() != null && type == Simple.TIMESTAMP) {
      return date.atTime(time).toInstant(spelled.zone());
    }
    if (spelled.zone() != null || (type == Simple.DATE && !time.equals(LocalTime.MIDNIGHT))) {
      throw ConversionException.doesNotFit(text, type);
    }
    return type == Simple.DATE ? date : date.atTime(time);
  }
}
