package dev.kindling.jdbc.internal;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text and the arguments for its markers. No value enters the text: one that is not a
 * plain literal becomes a call on further markers.
 */
final class BoundSql {
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Object> arguments = new ArrayList<>();

  static BoundSql of(ParsedSql sql, List<@Nullable Object> values) throws SQLException {
    return new BoundSql().append(sql.tokens(), values);
  }

  BoundSql append(String sql) {
    text.append(sql);
    return this;
  }

  /** A marker without a value stays, for the server to report. */
  BoundSql append(List<Token> tokens, List<@Nullable Object> values) throws SQLException {
    for (Token token : tokens) {
      text.append(token.gap());
      if (token.isMarker() && token.parameter() < values.size()) {
        // Spark 4.1 pastes a value into the text, where 1-? and -1 would begin a comment.
        text.append(token.gap().isEmpty() ? " " : "");
        add(withOneType(values.get(token.parameter()), token.parameter()));
      } else {
        text.append(token.text());
      }
    }
    return this;
  }

  /** Spark would give a list's elements a common type by rounding them, so they get one here. */
  private static @Nullable Object withOneType(@Nullable Object value, int parameter)
      throws SQLException {
    if (!(value instanceof List || value instanceof Map)) {
      return value;
    }
    Object fitted = ParameterValues.fit(value, null, ZoneOffset.UTC);
    return ParameterValues.column(
            "parameter " + (parameter + 1), null, Collections.singletonList(fitted))
        .get(0);
  }

  String text() {
    return text.toString();
  }

  List<@Nullable Object> arguments() {
    return arguments;
  }

  Table run(Spark spark) {
    return spark.sql(text(), arguments.toArray());
  }

  /** Runs this query within another. */
  Table runWithin(Spark spark, String before, String after) {
    return spark.sql(before + "(" + text + "\n)" + after, arguments.toArray());
  }

  private void add(@Nullable Object value) throws SQLException {
    if (value instanceof Moment moment) {
      add(moment.instant());
    } else if (value instanceof Instant instant) {
      // Spark 4.1 spells an instant as a wall clock, which is ambiguous for an hour each year.
      call("timestamp_micros", List.of(micros(instant)));
    } else if (value instanceof LocalDate day && day.getYear() == 1582) {
      // The server reads a date through java.sql, whose calendar lacks ten days of that year.
      call("date_from_unix_date", List.of((int) day.toEpochDay()));
    } else if (value instanceof List<?> list) {
      call("array", list);
    } else if (value instanceof Map<?, ?> map) {
      List<@Nullable Object> entries = new ArrayList<>();
      map.forEach((key, item) -> entries.addAll(Arrays.asList(key, item)));
      call("map", entries);
    } else if (value instanceof Row row) {
      List<@Nullable Object> fields = new ArrayList<>();
      for (int i = 0; i < row.schema().size(); i++) {
        fields.addAll(Arrays.asList(row.schema().field(i).name(), row.get(i)));
      }
      call("named_struct", fields);
    } else {
      text.append('?');
      arguments.add(value);
    }
  }

  private void call(String function, List<?> values) throws SQLException {
    text.append(function).append('(');
    for (int i = 0; i < values.size(); i++) {
      text.append(i == 0 ? "" : ", ");
      add(values.get(i));
    }
    text.append(')');
  }

  private static long micros(Instant instant) throws SQLException {
    BigDecimal seconds =
        BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
    try {
      return seconds.movePointRight(6).longValueExact();
    } catch (ArithmeticException e) {
      throw SqlErrors.of(
          SqlErrors.BAD_TIME,
          instant
              + " does not fit a timestamp, which keeps microseconds for 290,000 years from 1970. Use truncatedTo(ChronoUnit.MICROS).");
    }
  }
}
