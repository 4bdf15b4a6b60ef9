package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What depends on the server's version: types, parameters, times, writes, listings and errors. */
@Tag("contract")
@Isolated("One test changes the JVM's time zone.")
class JdbcContractIT extends JdbcTest {
  @Test
  void eachTypeHasItsClassCodeAndText() throws SQLException {
    ResultSet row =
        row(
            connection,
            """
            select true, 1y, 2s, 3, 4l, 1.5f, 2.5d, 1.50, 'é', x'00ff', date'2024-02-29',
              timestamp_ntz'2024-01-15 01:02:03.000004', interval 14 months, interval 90 minutes,
              array(1, null), named_struct('a', 'b'), map('k', array(1)), make_interval(1, 0, 0, 2)""");
    ResultSetMetaData columns = row.getMetaData();
    List<String> found = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      int column = i;
      assertThatCode(
              () -> Class.forName(columns.getColumnClassName(column)).cast(row.getObject(column)))
          .doesNotThrowAnyException();
      found.add(JDBCType.valueOf(columns.getColumnType(i)) + " " + row.getString(i));
    }
    assertThat(found)
        .containsExactly(
            "BOOLEAN true",
            "TINYINT 1",
            "SMALLINT 2",
            "INTEGER 3",
            "BIGINT 4",
            "REAL 1.5",
            "DOUBLE 2.5",
            "DECIMAL 1.50",
            "VARCHAR é",
            "VARBINARY 0x00ff",
            "DATE 2024-02-29",
            "TIMESTAMP 2024-01-15 01:02:03.000004",
            "OTHER P1Y2M",
            "OTHER PT1H30M",
            "ARRAY [1,null]",
            "STRUCT {\"a\":\"b\"}",
            "OTHER {\"k\":[1]}",
            "OTHER 1 years 2 days");
  }

  @Test
  void aParameterComesBackAsItWasGiven() throws SQLException {
    Object[] given = {
      "'; drop table t; --",
      "\\",
      "\\'",
      "${env:HOME}",
      "a\n-- ?\0😀 :x",
      "",
      Long.MIN_VALUE,
      -0.0,
      Double.NaN,
      1e-7f,
      new BigDecimal("-1234567890123456789012345678.0123456789"),
      new byte[] {0, -1},
      true,
      LocalDate.of(1582, 10, 10),
      LocalDate.of(1, 1, 1),
      Instant.parse("1582-10-10T00:00:00.000001Z"),
      LocalDateTime.parse("2024-03-10T02:30:00.123456"),
      Duration.ofMillis(-1500),
      Period.of(1, 2, 0)
    };
    ResultSet row =
        row(
            connection,
            "select " + String.join(",", Collections.nCopies(given.length, "?")),
            given);
    for (int i = 0; i < given.length; i++) {
      assertThat((Object) row.getObject(i + 1, given[i].getClass())).isEqualTo(given[i]);
    }
  }

  @Test
  void aNegativeParameterAfterAMinusBeginsNoComment() throws SQLException {
    assertThat(rows("select 1-?, ?", -1, "\n, 'injected' --"))
        .containsExactly("2 \n, 'injected' --");
  }

  @Test
  void aParameterMayBeNestedOrNull() throws SQLException {
    Struct struct =
        connection.createStruct(
            "struct<`a b`:long,c:array<string>>", values(1, new String[] {"'"}));
    assertThat(
            rows(
                "select ?, ?, ?, ?",
                connection.createArrayOf("integer", values(1, null)),
                Map.of("k", 1.5),
                struct,
                null))
        .containsExactly("[1,null] {\"k\":1.5} {\"a b\":1,\"c\":[\"'\"]} null");
  }

  @Test
  void timesAreRightInAZoneThatIsNotTheServers() throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try (Connection there = DriverManager.getConnection(url())) {
      // The clocks there show 01:30 twice on this day, and this is the second time.
      Timestamp given = Timestamp.from(Instant.parse("2024-11-03T06:30:00.000001Z"));
      Timestamp noon = Timestamp.valueOf("2024-07-01 12:00:00");
      Date day = Date.valueOf("2024-11-03");
      run("create table times (instant timestamp, wall timestamp_ntz, day date) using parquet");
      assertThat(
              prepare(there, "insert into times values (?, ?, ?)", given, noon, day)
                  .executeUpdate())
          .isEqualTo(1);
      ResultSet row =
          row(
              there,
              "select *, unix_micros(instant), string(wall), string(day) from times where instant = ? and wall = ? and day = ?",
              given,
              noon,
              day);
      assertThat(
              values(
                  row.getObject(1),
                  row.getObject(2),
                  row.getObject(3),
                  row.getLong(4),
                  row.getString(5),
                  row.getString(6)))
          .containsExactly(
              given, noon, day, 1730615400000001L, "2024-07-01 12:00:00", "2024-11-03");
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aBatchIsStoredWithDefaultsAndExpressions() throws SQLException {
    run(
        "create table filled (id bigint, name string, city string default 'Oslo', note date) using parquet");
    assertThat(
            batch(
                connection,
                "insert into filled (NAME, id) values (upper(?), ?)",
                values("a", 1),
                values(null, 2.0)))
        .containsExactly(1, 1);
    assertThat(rows("select * from filled order by id"))
        .containsExactly("1 A Oslo null", "2 null Oslo null");
  }

  @Test
  void columnsHaveTheirLengthsCommentsAndNullability() throws SQLException {
    run(
        "create table my_table (a varchar(7) comment 'two\\nlines', b char(2), c decimal(9,2) default 1) using parquet comment 'mine\\ntoo'");
    run("create view myxtable as select 1 as one");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(
            rows(
                metadata.getTables(null, schema, "my_table", null),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .containsExactly("my_table TABLE mine\ntoo", "myxtable VIEW null");
    assertThat(
            rows(
                metadata.getColumns(null, schema, "MY%", null),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "REMARKS",
                "COLUMN_DEF"))
        .containsExactly(
            "a VARCHAR 7 null YES two\nlines null",
            "b CHAR 2 null YES null null",
            "c DECIMAL 9 2 YES null 1",
            "one INT 10 0 NO null null");
  }

  @Test
  void aLimitKeepsTheOrderAndLabelsThatRepeat() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setMaxRows(2);
    ResultSet result =
        statement.executeQuery("select id a, -id a from range(100) order by id desc; -- the last");
    assertThat(result.getMetaData().getColumnLabel(2)).isEqualTo("a");
    assertThat(result.findColumn("A")).isEqualTo(1);
    assertThat(rows(result)).containsExactly("99 -99", "98 -98");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "selec 1|42601|SQLSyntaxErrorException",
        "select * from nowhere|42P01|SQLSyntaxErrorException",
        "select to_number('x', '9')|42601|SQLSyntaxErrorException",
        "select element_at(array(1), 0)|22003|SQLDataException"
      })
  void anErrorHasSparksStateAndItsClass(String sql, String state, String type) {
    SQLException error = catchThrowableOfType(SQLException.class, () -> rows(sql));
    assertThat(error.getSQLState() + " " + error.getClass().getSimpleName())
        .isEqualTo(state + " " + type);
  }
}
