package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/** Gives a test class a connection to the shared server, in a schema of its own. */
@Timeout(180)
@SuppressWarnings("NonFinalStaticField")
abstract class JdbcTest {
  static Connection connection;
  static String schema;

  @BeforeAll
  static void open() throws SQLException {
    schema = SparkTest.freshName();
    connection = DriverManager.getConnection(serverUrl());
    run("create schema " + schema);
    connection.setSchema(schema);
  }

  @AfterAll
  static void close() throws SQLException {
    try {
      run("drop schema " + schema + " cascade");
    } finally {
      connection.close();
    }
  }

  static String serverUrl() {
    return jdbcUrl(Servers.environment().getOrDefault("SPARK_REMOTE", "sc:"));
  }

  static String jdbcUrl(String connectionString) {
    return connectionString.replaceFirst("^sc:", "jdbc:kindling:");
  }

  /** The URL of the class's schema. */
  static String url() {
    return serverUrl() + ";schema=" + schema;
  }

  static boolean isAtLeast(String version) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().compareTo(version) >= 0;
  }

  static int run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  static PreparedStatement prepare(Connection on, String sql, Object... values)
      throws SQLException {
    PreparedStatement statement = on.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  /** A query's result, on its first row. */
  static ResultSet row(Connection on, String sql, Object... values) throws SQLException {
    ResultSet rows = prepare(on, sql, values).executeQuery();
    assertThat(rows.next()).isTrue();
    return rows;
  }

  static List<String> rows(String sql, Object... values) throws SQLException {
    return rows(prepare(connection, sql, values).executeQuery());
  }

  /** Each row as text, with a space between its values: those of the labels, or else all. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (result) {
      int count = labels.length > 0 ? labels.length : result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int i = 0; i < count; i++) {
          row.add(labels.length > 0 ? result.getString(labels[i]) : result.getString(i + 1));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  static int[] batch(Connection on, String sql, Object[]... rows) throws SQLException {
    try (PreparedStatement statement = on.prepareStatement(sql)) {
      for (Object[] row : rows) {
        for (int i = 0; i < row.length; i++) {
          statement.setObject(i + 1, row[i]);
        }
        statement.addBatch();
      }
      return statement.executeBatch();
    }
  }

  static Object[] values(Object... values) {
    return values;
  }
}
