package dev.kindling.it.oracle;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** What operators and aggregates do to plain values: longs, doubles, text and null. */
final class Values {
  /** Spark's order, in which NaN is the greatest number, with nulls last. */
  @SuppressWarnings("unchecked")
  static final Comparator<Object> ORDER =
      Comparator.nullsLast((a, b) -> ((Comparable<Object>) a).compareTo(b));

  private Values() {}

  /** The value as a verb that orders sees it. */
  static Object nanAsNull(Object value) {
    return value instanceof Double number && number.isNaN() ? null : value;
  }

  static Object add(Object a, Object b, int sign) {
    if (a == null || b == null) {
      return null;
    }
    if (a instanceof Long x && b instanceof Long y) {
      return x + sign * y;
    }
    return ((Number) a).doubleValue() + sign * ((Number) b).doubleValue();
  }

  static Boolean atMost(Object a, Object b) {
    if (a == null || b == null) {
      return null;
    }
    return ORDER.compare(a, b) <= 0;
  }

  /** An aggregate of some rows' values, which are in the order of the rows. */
  static Object aggregate(String function, List<Object> all) {
    List<Object> values = all.stream().filter(Objects::nonNull).toList();
    return switch (function) {
      case "count" -> (long) values.size();
      case "countDistinct" -> values.stream().distinct().count();
      case "sum" -> values.stream().reduce((a, b) -> add(a, b, 1)).orElse(null);
      case "min" -> values.stream().min(ORDER).orElse(null);
      case "max" -> values.stream().max(ORDER).orElse(null);
      case "median" -> median(values.stream().sorted(ORDER).toList());
      case "mode" -> mode(values);
      case "first" -> all.isEmpty() ? null : all.get(0);
      case "last" -> all.isEmpty() ? null : all.get(all.size() - 1);
      case "collect_list" -> values.stream().map(String::valueOf).collect(Collectors.joining(" "));
      default -> throw new IllegalArgumentException(function);
    };
  }

  private static Object median(List<Object> sorted) {
    if (sorted.isEmpty()) {
      return null;
    }
    Number low = (Number) sorted.get((sorted.size() - 1) / 2);
    Number high = (Number) sorted.get(sorted.size() / 2);
    return (low.doubleValue() + high.doubleValue()) / 2;
  }

  /** Of the most frequent values, the first. */
  private static Object mode(List<Object> values) {
    Object best = null;
    long most = 0;
    for (Object value : values) {
      long count = values.stream().filter(value::equals).count();
      if (count > most) {
        best = value;
        most = count;
      }
    }
    return best;
  }
}
