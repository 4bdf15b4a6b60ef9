package dev.kindling.internal.state;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.time.chrono.Chronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DecimalStyle;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalField;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link DateTimeFormatter} again, by the calls to its builder that made it. Its insides
 * differ between Java releases, so they cannot be copied.
 */
public final class Formatters {
  /** Opens a formatter within a formatter. The call that takes it follows its own calls. */
  public static final String OPEN = "(";

  /** How many values come before the calls: see {@link #settings}. */
  private static final int SETTINGS = 9;

  private Formatters() {}

  /** The values that come first. Then each call is a name, a count, and that many arguments. */
  public static List<@Nullable Object> settings(DateTimeFormatter formatter) {
    DecimalStyle digits = formatter.getDecimalStyle();
    return Arrays.asList(
        formatter.getLocale(),
        formatter.getResolverStyle(),
        formatter.getResolverFields(),
        formatter.getChronology(),
        formatter.getZone(),
        digits.getZeroDigit(),
        digits.getPositiveSign(),
        digits.getNegativeSign(),
        digits.getDecimalSeparator());
  }

  @SuppressWarnings({"NullAway", "unchecked"}) // The values are those that settings() gives.
  public static DateTimeFormatter build(List<@Nullable Object> values)
      throws ReflectiveOperationException {
    Deque<DateTimeFormatterBuilder> open =
        new ArrayDeque<>(List.of(new DateTimeFormatterBuilder()));
    int at = SETTINGS;
    while (at < values.size()) {
      String name = (String) values.get(at);
      int end = at + 2 + (Integer) values.get(at + 1);
      List<@Nullable Object> arguments = values.subList(at + 2, end);
      at = end;
      if (name.equals(OPEN)) {
        open.push(new DateTimeFormatterBuilder());
        continue;
      }
      if (name.equals("append") || name.equals("appendOptional")) {
        arguments = List.of(open.pop().toFormatter());
      }
      find(name, arguments).invoke(open.element(), arguments.toArray());
    }
    return open.pop()
        .toFormatter((Locale) values.get(0))
        .withResolverStyle((ResolverStyle) values.get(1))
        .withResolverFields((Set<TemporalField>) values.get(2))
        .withChronology((Chronology) values.get(3))
        .withZone((ZoneId) values.get(4))
        .withDecimalStyle(
            DecimalStyle.STANDARD
                .withZeroDigit((Character) values.get(5))
                .withPositiveSign((Character) values.get(6))
                .withNegativeSign((Character) values.get(7))
                .withDecimalSeparator((Character) values.get(8)));
  }

  private static Method find(String name, List<@Nullable Object> arguments)
      throws NoSuchMethodException {
    for (Method method : DateTimeFormatterBuilder.class.getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.size()) {
        MethodType boxed = MethodType.methodType(void.class, method.getParameterTypes()).wrap();
        if (IntStream.range(0, arguments.size())
            .allMatch(
                i ->
                    arguments.get(i) == null
                        || boxed.parameterType(i).isInstance(arguments.get(i)))) {
          return method;
        }
      }
    }
    throw new NoSuchMethodException("java.time.format.DateTimeFormatterBuilder." + name);
  }
}
