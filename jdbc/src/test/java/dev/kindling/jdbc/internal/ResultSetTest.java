package dev.kindling.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ResultSetTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private static ResultSet cell(String type, Object value) throws SQLException {
    ResultSet rows =
        KindlingResultSet.of(
            Frame.of(Column.of("x", type, Collections.singletonList(value))), NEW_YORK);
    rows.next();
    return rows;
  }

  private static Calendar calendar(String zone) {
    return Calendar.getInstance(TimeZone.getTimeZone(ZoneId.of(zone)));
  }

  static Stream<Arguments> losses() {
    return Stream.of(
        Arguments.of("long", 1L << 31, int.class),
        Arguments.of("int", 128, byte.class),
        Arguments.of("int", 2, boolean.class),
        Arguments.of("long", (1L << 53) + 1, double.class),
        Arguments.of("int", (1 << 24) + 1, float.class),
        Arguments.of("double", 2.5, long.class),
        Arguments.of("double", 0x1p63, long.class),
        Arguments.of("double", Double.NaN, int.class),
        Arguments.of("double", 1.0 / 3, float.class),
        Arguments.of("double", 1e300, float.class),
        Arguments.of("double", Double.POSITIVE_INFINITY, BigDecimal.class),
        Arguments.of("decimal(38,20)", new BigDecimal("0.12345678901234567891"), double.class),
        Arguments.of("decimal(3,1)", new BigDecimal("2.5"), BigInteger.class),
        Arguments.of("string", "1e999999999", BigInteger.class),
        Arguments.of("string", "12 apples", int.class),
        Arguments.of("string", "maybe", boolean.class),
        Arguments.of("string", "2023-02-29", Date.class),
        Arguments.of("timestamp_ntz", LocalDateTime.parse("2024-01-01T00:00:01"), Date.class),
        Arguments.of("timestamp_ntz", LocalDateTime.parse("2024-01-01T10:00"), Time.class),
        Arguments.of("timestamp_ntz", LocalDateTime.parse("2024-03-10T02:30"), Instant.class),
        Arguments.of("timestamp", Instant.parse("2024-11-03T06:30:00Z"), LocalDateTime.class),
        Arguments.of("time", LocalTime.parse("01:02:03.000004"), Time.class),
        Arguments.of("date", LocalDate.of(1582, 10, 10), Date.class),
        Arguments.of("date", LocalDate.of(-5, 1, 1), Date.class),
        Arguments.of("array<int>", Arrays.asList(1, null), int[].class),
        Arguments.of("array<long>", List.of(1L << 40), Integer[].class));
  }

  @ParameterizedTest
  @MethodSource("losses")
  void aGetterThatWouldLosePartOfAValueThrows(String type, Object value, Class<?> wanted)
      throws Exception {
    ResultSet rows = cell(type, value);
    assertThatThrownBy(() -> rows.getObject(1, wanted)).isInstanceOf(SQLDataException.class);
    for (Method getter : ResultSet.class.getMethods()) {
      if (getter.getName().equalsIgnoreCase("get" + wanted.getSimpleName())
          && getter.getParameterCount() == 1) {
        Object column = getter.getParameterTypes()[0] == int.class ? 1 : "x";
        assertThatThrownBy(() -> getter.invoke(rows, column))
            .hasCauseInstanceOf(SQLDataException.class);
      }
    }
  }

  static Stream<Arguments> conversions() {
    return Stream.of(
        Arguments.of("double", 3.0, 3),
        Arguments.of("double", 0x1p62, 1L << 62),
        Arguments.of("double", 0.1, 0.1f),
        Arguments.of("double", 0.1, new BigDecimal("0.1")),
        Arguments.of("decimal(3,1)", new BigDecimal("0.1"), 0.1),
        Arguments.of("decimal(20,10)", new BigDecimal("0.0000000001"), "0.0000000001"),
        Arguments.of("string", " 12 ", (short) 12),
        Arguments.of("string", "TRUE", true),
        Arguments.of("string", "2024-01-01 12:00:00+09:00", Instant.parse("2024-01-01T03:00:00Z")),
        Arguments.of(
            "timestamp",
            Instant.parse("2024-11-03T06:30:00.000001Z"),
            "2024-11-03 01:30:00.000001-05:00"),
        Arguments.of("timestamp", Instant.parse("2024-01-01T05:00:00Z"), LocalDate.of(2024, 1, 1)),
        Arguments.of(
            "timestamp_ntz", LocalDateTime.parse("2024-03-10T02:30"), "2024-03-10 02:30:00"),
        Arguments.of("array<long>", List.of(1L, 2L), new int[] {1, 2}),
        Arguments.of(
            "map<string,array<string>>", Map.of("k", List.of("a\"b")), "{\"k\":[\"a\\\"b\"]}"));
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void aValueConvertsWhereNothingIsLost(String type, Object value, Object expected)
      throws SQLException {
    assertThat((Object) cell(type, value).getObject(1, expected.getClass())).isEqualTo(expected);
  }

  @Test
  void aWallClockAndADateComeBackThroughJavaSqlInEveryZone() throws SQLException {
    Random random = new Random(3);
    for (String zone : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      Calendar calendar = calendar(zone);
      LocalDateTime wall =
          LocalDate.of(1 + random.nextInt(9998), 1, 15).atTime(12, 34, 56, 789_012_000);
      Timestamp timestamp = cell("timestamp_ntz", wall).getTimestamp(1, calendar);
      Date date = cell("date", wall.toLocalDate()).getDate(1, calendar);
      Object moment = ParameterValues.ofLegacy(timestamp, calendar.getTimeZone());
      assertThat(ParameterValues.fit(moment, Simple.TIMESTAMP_NTZ, NEW_YORK))
          .as(zone)
          .isEqualTo(wall);
      assertThat(ParameterValues.ofLegacy(date, calendar.getTimeZone()))
          .as(zone)
          .isEqualTo(wall.toLocalDate());
    }
  }

  @Test
  void anInstantOfAnyAgeShowsItsZonesWallClockAndComesBack() throws SQLException {
    Random random = new Random(4);
    for (String zone : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      Calendar calendar = calendar(zone);
      for (int year : List.of(1 + random.nextInt(1581), 1583 + random.nextInt(317), 2024)) {
        ZonedDateTime time =
            LocalDate.of(year, 1, 15).atTime(12, 0, 0, 1000).atZone(ZoneId.of(zone));
        Timestamp timestamp = cell("timestamp", time).getTimestamp(1, calendar);
        Moment back = new Moment(timestamp.toInstant(), calendar.getTimeZone());
        assertThat(List.of(back.wallClock(), back.instant()))
            .as(zone)
            .isEqualTo(List.of(time.toLocalDateTime(), time.toInstant()));
      }
    }
  }

  @Test
  void aCalendarPlacesAWallClockAndLeavesAnInstantAlone() throws SQLException {
    Instant noon = Instant.parse("2024-01-01T12:00:00Z");
    assertThat(cell("timestamp", noon).getTimestamp(1, calendar("Asia/Tokyo")).toInstant())
        .isEqualTo(noon);
    assertThat(
            cell("timestamp_ntz", LocalDateTime.parse("2024-01-01T21:00"))
                .getTimestamp(1, calendar("Asia/Tokyo"))
                .toInstant())
        .isEqualTo(noon);
  }

  @Test
  void aWallClockThatAZoneSkipsIsNoTimestampThere() throws SQLException {
    ResultSet rows = cell("timestamp_ntz", LocalDateTime.parse("2024-03-10T02:30"));
    assertThatThrownBy(() -> rows.getTimestamp(1, calendar("America/New_York")))
        .hasMessageContaining("LocalDateTime.class");
  }

  @Test
  void aDayThatBeginsAtOneIsStillThatDay() throws SQLException {
    Date date = cell("date", LocalDate.of(2018, 11, 4)).getDate(1, calendar("America/Sao_Paulo"));
    assertThat(date).isEqualTo(new Date(Instant.parse("2018-11-04T03:00:00Z").toEpochMilli()));
  }

  @Test
  void getObjectGivesADateThatJavaSqlLacksAsItIs() throws SQLException {
    assertThat(cell("date", LocalDate.of(1582, 10, 10)).getObject(1))
        .isEqualTo(LocalDate.of(1582, 10, 10));
  }

  @Test
  void nestedValuesAreArraysAndStructs() throws SQLException {
    Array array =
        cell("array<struct<d:date>>", List.of(Row.of("d", LocalDate.of(2024, 2, 29)))).getArray(1);
    assertThat(array.getBaseTypeName()).isEqualTo("STRUCT<d:DATE>");
    assertThat(((Struct[]) array.getArray())[0].getAttributes())
        .containsExactly(Date.valueOf("2024-02-29"));
  }

  @Test
  void aSliceOfAnArrayKeepsItsPlaces() throws SQLException {
    ResultSet slice = cell("array<string>", List.of("a", "b", "c")).getArray(1).getResultSet(3, 5);
    assertThat(slice.next()).isTrue();
    assertThat(slice.getInt(1) + slice.getString(2)).isEqualTo("3c");
    assertThat(slice.next()).isFalse();
  }

  @Test
  void aNullIsZeroToAPrimitiveGetterAndSaysSo() throws SQLException {
    ResultSet rows = cell("long", null);
    assertThat(rows.getLong(1)).isZero();
    assertThat(rows.wasNull()).isTrue();
  }

  /** Two frames of one row each, and then the end or an error. */
  private static ResultSet twoFrames(boolean fails) {
    Iterator<Frame> frames = List.of(Frame.row("n", 1), Frame.row("n", 2)).iterator();
    RowSource source =
        new RowSource() {
          private boolean failing = fails;

          @Override
          public Frame next() throws SQLException {
            if (!frames.hasNext() && failing) {
              failing = false;
              throw new SQLException("cut");
            }
            return frames.hasNext() ? frames.next() : null;
          }

          @Override
          public void close() {}
        };
    return new KindlingResultSet(
        null, JdbcTypes.columnsOf(Schema.parse("n int")), source, NEW_YORK);
  }

  @Test
  void theCursorKnowsItsPlaceAcrossFrames() throws SQLException {
    ResultSet rows = twoFrames(false);
    List<String> places = new ArrayList<>();
    for (int step = 0; step < 4; step++) {
      places.add(
          rows.getRow()
              + " "
              + List.of(rows.isBeforeFirst(), rows.isFirst(), rows.isLast(), rows.isAfterLast())
                  .indexOf(true));
      rows.next();
    }
    assertThat(places).containsExactly("0 0", "1 1", "2 2", "0 3");
  }

  @Test
  void aResultThatFailedNeverLooksWhole() throws SQLException {
    ResultSet rows = twoFrames(true);
    rows.next();
    rows.next();
    assertThatThrownBy(rows::next).hasMessage("cut");
    assertThatThrownBy(rows::next).hasMessage("cut");
  }
}
