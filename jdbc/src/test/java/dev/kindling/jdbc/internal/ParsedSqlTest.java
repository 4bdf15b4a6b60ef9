package dev.kindling.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Row;
import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedSqlTest {
  private static ParsedSql parse(String sql) throws SQLException {
    return ParsedSql.of(sql, true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select ?",
        "select '?', ?",
        "select 'a\\'?', ?",
        "select 'a\\\\', ?",
        "select \"?\", ?",
        "select r'\\', ?",
        "select `a``?`, ?",
        "select 1 -- ?\n, ?",
        "select 1 -- a\\\n ?\n, ?",
        "select /* ? /* ? */ ? */ ?",
        "select /* ? /*+ */ ?",
        "select /*+ repartition(?) */* from t",
        "select a like ? {escape '\\'} and b = '?'",
        "select ?, 'never closed ?"
      })
  void onlyAMarkerOutsideQuotesAndCommentsCounts(String sql) throws SQLException {
    assertThat(parse(sql).parameterCount()).isEqualTo(1);
  }

  @Test
  void theTokensOfAnyTextSpellItAgain() {
    Random random = new Random(1);
    String[] pieces = {"'", "\"", "`", "\\", "--", "/*", "*/", "+", "\n", " ", "r", "?", "a", "😀"};
    for (int run = 0; run < 5000; run++) {
      String sql =
          random.ints(12, 0, pieces.length).mapToObj(i -> pieces[i]).collect(Collectors.joining())
              + "\n\nx";
      assertThat(Tokens.text(SqlLexer.tokens(sql), Token::text)).isEqualTo(sql);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select {d '2024-02-29'}                             | select DATE '2024-02-29'
          select{ts'2024-02-29 01:02:03.5'}x                  | select TIMESTAMP '2024-02-29 01:02:03.5' x
          select {fn ucase({fn left(a, 1)})}                  | select ucase(left(a, 1))
          select {fn INSERT(a, 1, 2, b)}                      | select overlay(a, b, 1, 2)
          select {fn convert(a, SQL_REAL)}                    | select CAST(a AS float)
          select {fn timestampadd(SQL_TSI_DAY, 1, t)}         | select timestampadd(day, 1, t)
          select * from {oj a left outer join b on x}         | select * from a left outer join b on x
          select a like 'x' {escape '\\'} {limit 1 offset 2}  | select a like 'x' ESCAPE '\\\\' LIMIT 1 offset 2
          {call p(1)}                                         | CALL p(1)
          select '{d x}', ${d}, `{fn}`;                       | select '{d x}', ${d}, `{fn}`
          create table t (a double precision, precision int)  | create table t (a double, precision int)
          set a={d it's}?                                     | set a={d it's}?
          """)
  void escapesBecomeSparkSql(String given, String expected) throws SQLException {
    assertThat(parse(given).text()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select {d '2020-01-01'",
        "select {fn}",
        "select {fn convert(a, x)}",
        " -- nothing\n;"
      })
  void textThatCannotBeReadIsASyntaxError(String sql) {
    assertThatThrownBy(() -> parse(sql)).isInstanceOf(SQLSyntaxErrorException.class);
  }

  @Test
  void aParameterFollowsItsMarkerThroughAnEscape() throws SQLException {
    BoundSql bound = BoundSql.of(parse("select {fn insert(?, ?, ?, ?)}"), List.of("a", 1, 2, "b"));
    assertThat(bound.arguments()).containsExactly("a", "b", 1, 2);
  }

  @Test
  void aListWhoseNumbersHaveNoCommonTypeIsRefused() {
    for (List<?> list :
        List.of(
            List.of(new BigDecimal("1E30"), new BigDecimal("1E-30")),
            List.of((1L << 53) + 1, 0.5))) {
      assertThatThrownBy(() -> BoundSql.of(parse("select ?"), List.of(list)))
          .isInstanceOf(SQLDataException.class);
    }
  }

  @Test
  void noValueEntersTheText() throws SQLException {
    BoundSql bound =
        BoundSql.of(
            parse("select 1-?, ?"),
            List.of(-1, List.of(Map.of("k'", Row.of("f'", Instant.EPOCH)))));
    assertThat(bound.text())
        .isEqualTo("select 1- ?, array(map(?, named_struct(?, timestamp_micros(?))))");
    assertThat(bound.arguments()).containsExactly(-1, "k'", "f'", 0L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /* insert */ (select 1)                              | QUERY
          with a as (select 1) select update, delete from a    | QUERY
          with a(x) as (select 1), b as (select 2) table b     | QUERY
          from t select a                                      | QUERY
          with a as (select 1) insert into t select * from a   | CHANGE
          with a as (select 1) delete from t                   | CHANGE
          with a as (select 1) from a insert into t select x   | CHANGE
          from t insert overwrite table u select a             | CHANGE
          create or replace table t as select 1                | CHANGE
          create table t as (select 1)                         | CHANGE
          truncate table t                                     | CHANGE
          create table t (a int) using parquet                 | DEFINITION
          create view v as select 1                            | DEFINITION
          create or replace temp view v as select 1            | SESSION
          use x                                                | SESSION
          explain insert into t values (1)                     | REPORT
          begin insert into t values (1); end                  | OTHER
          execute immediate 'select 1'                         | OTHER
          """)
  void theKindIsKnownBeforeAStatementRuns(String sql, StatementKind kind) throws SQLException {
    assertThat(parse(sql).kind()).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          insert into t values (?, ?)                          | true
          INSERT INTO TABLE a.`b c` (x, `y`) VALUES (?, f(?));  | true
          insert into t values (1, 2)                          | false
          insert into t values (?, 1), (?, 2)                  | true
          insert into t values (?, ?), (1, 2)                  | true
          insert into t values (?) limit 0                     | false
          insert into t partition (p = 1) values (?)           | false
          insert overwrite t values (?)                        | false
          insert into t select ?                               | false
          insert into identifier(?) values (1)                 | false
          """)
  void onlyAPlainInsertWithParametersIsAppended(String sql, boolean appended) throws SQLException {
    assertThat(StatementRunner.appends(parse(sql))).isEqualTo(appended);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert into s.`t` values (1)",
        "insert overwrite table s.t select * from u",
        "insert into identifier(?) values (1)",
        "truncate table identifier('s.t')",
        "drop table if exists s.t",
        "delete from s.t where a in (select a from u)",
        "merge into s.t using u on a = b when matched then update set a = 1"
      })
  void theTableThatAStatementChangesIsFound(String sql) throws SQLException {
    assertThat(parse(sql).targets(List.of("s.t"))).containsExactly(List.of("s", "t"));
  }
}
