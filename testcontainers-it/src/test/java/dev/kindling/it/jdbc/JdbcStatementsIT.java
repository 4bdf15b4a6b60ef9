package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.kindling.Spark;
import dev.kindling.Udf;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("soak")
class JdbcStatementsIT extends JdbcTest {
  @Test
  void aBatchWithOneValueThatDoesNotFitStoresNothing() throws SQLException {
    run("create table whole (n int, s string) using parquet");
    BatchUpdateException error =
        catchThrowableOfType(
            BatchUpdateException.class,
            () ->
                batch(
                    connection,
                    "insert into whole values (?, ?)",
                    values(1, "a"),
                    values(2.75, "b")));
    assertThat((Throwable) error)
        .hasMessageContainingAll("2.75", "`n`", "Nothing was written")
        .hasCauseInstanceOf(SQLDataException.class);
    assertThat(error.getUpdateCounts()).isEmpty();
    assertThatThrownBy(
            () ->
                batch(
                    connection,
                    "insert into whole values (? / 2, ?)",
                    values(2, "a"),
                    values(3, "b")))
        .hasMessageContaining("1.5");
    assertThat(rows("select * from whole")).isEmpty();
  }

  @Test
  void anExpressionGivesInABatchWhatItGivesAlone() throws SQLException {
    run("create table computed (k int, s string, r double) using parquet");
    List<Object> numbers = List.of(new BigDecimal("1.5"), new BigDecimal("2.125"), 1, 2.5);
    // Enough of the first kind to be uploaded, and few of the others.
    Object[][] batch =
        IntStream.range(0, 210)
            .mapToObj(k -> values(k, k < 4 ? numbers.get(k) : "n" + k, 1.25, k % 2))
            .toArray(Object[][]::new);
    batch(connection, "insert into computed values (?, concat('$', ?), round(?, ?))", batch);
    assertThat(rows("select * from computed where k < 4 or k > 207 order by k"))
        .containsExactly(
            "0 $1.5 1.0",
            "1 $2.125 1.3",
            "2 $1 1.0",
            "3 $2.5 1.3",
            "208 $n208 1.0",
            "209 $n209 1.3");
  }

  @Test
  void rowsOfDifferentShapesAreStoredExactlyOrNotAtAll() throws SQLException {
    run(
        "create table shapes (k int, n bigint default 7, v varchar(3), w timestamp_ntz) using parquet");
    String insert = "insert into shapes values (?, ?, ?, ?), (?, default, 'b', null)";
    for (Object[] lossy :
        List.of(
            values(1, 2.75, "a", null, 2),
            values(1, 2, "abc  ", null, 2),
            values(1, 2, "a", Instant.EPOCH, 2))) {
      assertThatThrownBy(() -> prepare(connection, insert, lossy).execute())
          .isInstanceOf(SQLDataException.class);
    }
    assertThat(prepare(connection, insert, 1, 2, "a", null, 2).executeUpdate()).isEqualTo(2);
    assertThat(rows("select * from shapes order by k")).containsExactly("1 2 a null", "2 7 b null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"explode(array(1, 2))", "count(*)", "row_number() over (order by 1)", "k"})
  void aValueThatWouldSeeOtherRowsIsRefused(String value) throws SQLException {
    run("create table if not exists alone (k int, n bigint) using parquet");
    assertThatThrownBy(
            () -> prepare(connection, "insert into alone values (?, " + value + ")", 1).execute())
        .isInstanceOf(SQLSyntaxErrorException.class);
  }

  @Test
  void aBatchStoresNestedValuesAndRowsInPairs() throws SQLException {
    run(
        "create table nested (`a.b` array<date>, m map<string,long>, s struct<x:int>, v variant) using parquet");
    Struct struct = connection.createStruct("struct<x:long>", values(7));
    Object[] pair =
        values(
            List.of(Date.valueOf("2024-02-29")),
            Map.of("k", 1),
            struct,
            "{\"j\":[1]}",
            null,
            null,
            null,
            null);
    assertThat(batch(connection, "insert into nested values (?, ?, ?, ?), (?, ?, ?, ?)", pair))
        .containsExactly(2);
    assertThat(rows("select * from nested"))
        .containsExactlyInAnyOrder(
            "[\"2024-02-29\"] {\"k\":1} {\"x\":7} {\"j\":[1]}", "null null null null");
  }

  @Test
  void anInsertNeitherCreatesItsTableNorPassesATemporaryViewBy() throws SQLException {
    assertThatThrownBy(() -> prepare(connection, "insert into hidden values (?)", 1).execute())
        .hasFieldOrPropertyWithValue("SQLState", "42P01");
    run("create table hidden (n int) using parquet");
    run("create temporary view hidden as select 1 n");
    assertThatThrownBy(() -> prepare(connection, "insert into hidden values (?)", 1).execute())
        .hasMessageContaining("temporary view");
  }

  @Test
  void aCountIsKnownOrSaidToBeUnknown() throws SQLException {
    assertThat(
            List.of(
                run("create table counted (n long) using parquet"),
                run("insert into counted values (1), (2)"),
                run("insert into counted select * from range(5)")))
        .containsExactly(0, 2, Statement.SUCCESS_NO_INFO);
  }

  @Test
  void aBatchOfOtherStatementsStopsAtItsFirstFailure() throws SQLException {
    Statement statement = connection.createStatement();
    for (String sql :
        List.of(
            "create view first_one as select 1 n",
            "drop table absent",
            "create view third_one as select 1 n")) {
      statement.addBatch(sql);
    }
    assertThat(
            catchThrowableOfType(BatchUpdateException.class, statement::executeBatch)
                .getUpdateCounts())
        .containsExactly(0);
    assertThat(
            rows(connection.getMetaData().getTables(null, schema, "%\\_one", null), "TABLE_NAME"))
        .containsExactly("first_one");
  }

  @Test
  void aWriteIsNotRunToDescribeItNorAsAQueryNorWhenReadOnly() throws SQLException {
    run("create table untouched (n int) using parquet");
    try (Connection other = DriverManager.getConnection(url())) {
      PreparedStatement write =
          other.prepareStatement("with one as (select 1) insert into untouched select * from one");
      assertThat(write.getMetaData()).isNull();
      assertThatThrownBy(write::executeQuery).hasMessageContaining("was not run");
      other.setReadOnly(true);
      assertThatThrownBy(write::execute).hasFieldOrPropertyWithValue("SQLState", "25006");
    }
    assertThat(rows("select * from untouched")).isEmpty();
  }

  @Test
  void aQueryIsDescribedBeforeItHasItsParameters() throws SQLException {
    ResultSetMetaData columns =
        connection
            .prepareStatement(
                "/* c */ select id, raise_error('ran') e from range(9) where id > ? limit ?")
            .getMetaData();
    assertThat(
            values(columns.getColumnCount(), columns.getColumnTypeName(1), columns.isNullable(1)))
        .containsExactly(2, "BIGINT", ResultSetMetaData.columnNoNulls);
  }

  @Test
  void rollbackFailsOnlyAfterAWrite() throws SQLException {
    run("create table kept (n int) using parquet");
    try (Connection other = DriverManager.getConnection(url())) {
      other.setAutoCommit(false);
      assertThatThrownBy(() -> prepare(other, "insert into kept values (?)", 0.5).execute())
          .isInstanceOf(SQLDataException.class);
      other.rollback();
      prepare(other, "insert into kept values (?)", 1).execute();
      assertThatThrownBy(other::rollback)
          .isInstanceOf(SQLFeatureNotSupportedException.class)
          .hasMessageContaining("Nothing was undone");
    }
    assertThat(rows("select * from kept")).containsExactly("1");
  }

  @Test
  void timesFollowTheZoneThatAPropertyOrAStatementSets() throws SQLException {
    String noon = "select timestamp'2024-01-01 12:00:00'";
    try (Connection other = DriverManager.getConnection(url() + ";timeZone=Asia/Tokyo")) {
      assertThat(row(other, noon).getString(1)).isEqualTo("2024-01-01 12:00:00+09:00");
      prepare(other, "set time zone 'America/Lima'").execute();
      assertThat(row(other, noon).getString(1)).isEqualTo("2024-01-01 12:00:00-05:00");
    }
  }

  @Test
  void theEscapesGiveJdbcsAnswers() throws SQLException {
    assertThat(
            rows(
                """
                select {fn truncate(?, 1)}, {fn insert('abcd', 2, 2, ?)}, {fn length(' a ')}, {fn log(1)}, {fn dayname({d '2024-02-29'})},
                  {fn timestampdiff(SQL_TSI_DAY, {ts '2024-01-01 00:00:00'}, {ts '2024-01-03 00:00:00'})}, {fn convert('7', SQL_INTEGER)},
                  'a_' like 'a\\\\_' {escape '\\'}, {fn database()}
                from {oj range(1) a left outer join range(1) b on a.id = b.id} {limit 1}""",
                new BigDecimal("-1.29"),
                "X"))
        .containsExactly("-1.2 aXd 2 0.0 Thursday 2 7 true " + schema);
  }

  @Test
  void everyFunctionThatTheMetadataListsExists() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String listed =
        String.join(
            ",",
            metadata.getNumericFunctions(),
            metadata.getStringFunctions(),
            metadata.getTimeDateFunctions(),
            metadata.getSystemFunctions());
    Set<String> missing = new TreeSet<>(Splitter.on(',').splitToList(Ascii.toLowerCase(listed)));
    rows(metadata.getFunctions(null, null, "%"), "FUNCTION_NAME").forEach(missing::remove);
    missing.removeAll(
        Set.of(
            "truncate",
            "insert",
            "monthname",
            "week",
            "database",
            "convert",
            "timestampadd",
            "timestampdiff"));
    assertThat(missing).as("neither Spark's nor rewritten by an escape").isEmpty();
  }

  @Test
  void textThatIsNotUtf8IsReadOnlyAsBytes() throws SQLException {
    ResultSet row =
        row(connection, "select cast(x'61ff' as string), '\uFFFD', array(struct(string(x'ff')))");
    assertThatThrownBy(() -> row.getString(3)).isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> row.getString(1)).isInstanceOf(SQLDataException.class);
    assertThat(values(row.getBytes(1), row.getString(2)))
        .containsExactly(new byte[] {'a', -1}, "\uFFFD");
  }

  @Test
  void aGeometryIsItsWellKnownBinary() throws SQLException {
    assumeTrue(isAtLeast("4.2"), "needs geometries");
    String point = "0101000000000000000000f03f0000000000000040";
    assertThat(rows("select st_geomfromwkb(x'" + point + "')")).containsExactly("0x" + point);
  }

  /** Registers {@code nap}, which marks "started", sleeps, and marks "stopped" if Spark ends it. */
  private static void registerNap(Path folder) throws SQLException {
    Servers.local();
    String place = folder.toString();
    Udf nap =
        Udf.of(
            "id long",
            "long",
            (Long id) -> {
              Observe.mark(place, "started");
              try {
                Thread.sleep(170_000);
              } catch (InterruptedException e) {
                Observe.mark(place, "stopped");
                throw e;
              }
              return id;
            });
    connection.unwrap(Spark.class).register("nap", nap);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select nap(id) from range(1)",
        "create table never using parquet as select nap(id) n from range(1)"
      })
  void cancelStopsTheJob(String sql, @TempDir Path folder) throws Exception {
    registerNap(folder);
    Statement statement = connection.createStatement();
    Future<SQLException> error =
        CompletableFuture.supplyAsync(
            () -> catchThrowableOfType(SQLException.class, () -> statement.execute(sql)));
    Observe.until("the task starts", () -> Observe.marks(folder, "started") > 0);
    statement.cancel();
    assertThat(error.get().getSQLState()).isEqualTo("57014");
    Observe.until("the task stops", () -> Observe.marks(folder, "stopped") > 0);
    assertThat(rows(statement.executeQuery("select 1"))).containsExactly("1");
  }

  @Test
  void aTimeoutStopsTheJob(@TempDir Path folder) throws Exception {
    registerNap(folder);
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute("select nap(id) from range(1)"))
        .isInstanceOf(SQLTimeoutException.class);
    Observe.until(
        "any task stops",
        () -> Observe.marks(folder, "stopped") == Observe.marks(folder, "started"));
  }
}
