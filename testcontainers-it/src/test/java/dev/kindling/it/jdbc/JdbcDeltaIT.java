package dev.kindling.it.jdbc;

import static dev.kindling.it.jdbc.JdbcTest.batch;
import static dev.kindling.it.jdbc.JdbcTest.prepare;
import static dev.kindling.it.jdbc.JdbcTest.rows;
import static dev.kindling.it.jdbc.JdbcTest.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Delta tells counts, keeps NOT NULL, and drops the parameters that Spark 4.2 would bind. */
@Tag("lake")
@Timeout(300)
class JdbcDeltaIT {
  private final String table = SparkTest.freshName();
  private Connection connection;

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection(JdbcTest.jdbcUrl(Servers.lake().url()));
    prepare(
            connection,
            "create table " + table + " (id long not null, name string, note string) using delta")
        .execute();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aBatchAndAnUpdateTellTheirCounts() throws SQLException {
    assertThat(
            batch(
                connection,
                "insert into " + table + " (id, name) values (?, ?)",
                values(1, "a"),
                values(2, "b"),
                values(3, "c")))
        .containsExactly(1, 1, 1);
    assertThat(
            prepare(connection, "update " + table + " set note = ? where id > 0-?", "it's", -1)
                .executeUpdate())
        .isEqualTo(2);
    assertThat(rows(prepare(connection, "select * from " + table + " order by id").executeQuery()))
        .containsExactly("1 a null", "2 b it's", "3 c it's");
  }

  @Test
  void notNullIsListedAndHeld() throws SQLException {
    assertThat(
            rows(connection.getMetaData().getColumns(null, "default", table, null), "IS_NULLABLE"))
        .containsExactly("NO", "YES", "YES");
    assertThatThrownBy(
            () ->
                prepare(connection, "insert into " + table + " values (?, ?, ?)", null, "a", "b")
                    .execute())
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
  }
}
