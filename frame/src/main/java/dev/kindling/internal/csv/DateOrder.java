package dev.kindling.internal.csv;

import java.util.Locale;

/** The order of the parts of a date that does not show it. */
public enum DateOrder {
  DMY,
  MDY,
  YMD;

  public static DateOrder parse(String text) {
    for (DateOrder order : values()) {
      if (order.name().equalsIgnoreCase(text)) {
        return order;
      }
    }
    throw new IllegalArgumentException("the order of a date is dmy, mdy or ymd, not " + text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
