package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every method of JDBC's interfaces, and what DuckDB's driver does where JDBC leaves a choice. */
@Tag("soak")
@SuppressWarnings("NonFinalStaticField")
class JdbcConventionsIT extends JdbcTest {
  private static final String QUERY = "select 1 as a, cast(null as int) as b, 2 as a, 1.50 as c";
  private static Connection duck;

  private interface Probe {
    Object on(Connection connection) throws Exception;
  }

  @BeforeAll
  static void openDuck() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void closeDuck() throws SQLException {
    duck.close();
  }

  private static Object argument(Class<?> type) {
    Map<Class<?>, Object> samples =
        ImmutableMap.<Class<?>, Object>builder()
            .put(int.class, 1)
            .put(long.class, 1L)
            .put(short.class, (short) 1)
            .put(byte.class, (byte) 1)
            .put(float.class, 1f)
            .put(double.class, 1d)
            .put(boolean.class, false)
            .put(String.class, "a")
            .put(Class.class, String.class)
            .put(Map.class, Map.of())
            .put(Properties.class, new Properties())
            .put(SQLType.class, JDBCType.INTEGER)
            .put(Executor.class, (Executor) Runnable::run)
            .buildOrThrow();
    return samples.get(type);
  }

  /** Gives what each method threw, by its name. Anything but an SQLException fails the test. */
  private static Map<String, SQLException> callAll(Class<?> type, Object target)
      throws IllegalAccessException {
    Map<String, SQLException> thrown = new TreeMap<>();
    List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
    // Those that end a row, a result or a connection go last.
    List<String> last = List.of("next", "getMoreResults", "close", "abort");
    methods.sort(
        Comparator.comparing((Method method) -> last.indexOf(method.getName()))
            .thenComparing(Method::toString));
    for (Method method : methods) {
      try {
        // Tools such as sqlline look a method up in the object's own class.
        target
            .getClass()
            .getMethod(method.getName(), method.getParameterTypes())
            .invoke(
                target,
                Arrays.stream(method.getParameterTypes())
                    .map(JdbcConventionsIT::argument)
                    .toArray());
      } catch (InvocationTargetException | NoSuchMethodException e) {
        assertThat(e.getCause()).as("what %s threw", method).isInstanceOf(SQLException.class);
        thrown.put(method.getName(), (SQLException) e.getCause());
      }
    }
    thrown.remove("unwrap");
    return thrown;
  }

  @Test
  void noMethodOfTheMetadataThrows() throws Exception {
    assertThat(callAll(DatabaseMetaData.class, connection.getMetaData())).isEmpty();
    assertThat(callAll(ResultSetMetaData.class, row(connection, QUERY).getMetaData())).isEmpty();
    assertThat(
            callAll(
                ParameterMetaData.class,
                connection.prepareStatement("select ?").getParameterMetaData()))
        .isEmpty();
  }

  @Test
  void noMethodOfANestedValueThrows() throws Exception {
    ResultSet row = row(connection, "select array(1), struct(1)");
    assertThat(callAll(Array.class, row.getArray(1))).isEmpty();
    assertThat(callAll(Struct.class, row.getObject(2))).isEmpty();
  }

  @Test
  void everyOtherMethodWorksOrThrowsAnSqlExceptionWithAState() throws Exception {
    Map<Class<?>, Object> objects = new LinkedHashMap<>();
    objects.put(ResultSet.class, row(connection, QUERY));
    objects.put(Statement.class, connection.createStatement());
    objects.put(PreparedStatement.class, prepare(connection, "select ?", 1));
    objects.put(Connection.class, DriverManager.getConnection(url()));
    for (Map.Entry<Class<?>, Object> object : objects.entrySet()) {
      Map<String, SQLException> open = callAll(object.getKey(), object.getValue());
      open.keySet().removeIf(name -> name.startsWith("setShardingKey"));
      assertThat(open.values()).isNotEmpty().allMatch(error -> error.getSQLState().length() == 5);
      assertThat(open)
          .doesNotContainKeys("getString", "getMetaData", "getWarnings", "setString", "close");
      assertThat(callAll(object.getKey(), object.getValue()))
          .as("once closed")
          .containsKey("getWarnings")
          .doesNotContainKeys("close", "isClosed");
    }
  }

  private static List<String> labels(ResultSet rows) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
      labels.add(rows.getMetaData().getColumnLabel(i));
    }
    return labels;
  }

  private static Arguments probe(String name, Probe probe) {
    return Arguments.of(name, probe);
  }

  static Stream<Arguments> conventions() {
    return Stream.of(
        probe("a label that repeats, in another case", on -> row(on, QUERY).getInt("A")),
        probe("an unknown label", on -> row(on, QUERY).findColumn("z")),
        probe("column 0", on -> row(on, QUERY).getInt(0)),
        probe("a null as an int", on -> row(on, QUERY).getInt("b")),
        probe("a decimal as text", on -> row(on, QUERY).getString("c")),
        probe("a decimal's scale", on -> row(on, QUERY).getMetaData().getScale(4)),
        probe("1 as a boolean", on -> row(on, QUERY).getBoolean(1)),
        probe("a column's table", on -> row(on, QUERY).getMetaData().getTableName(1)),
        probe(
            "a column's name under an alias", on -> row(on, QUERY).getMetaData().getColumnName(1)),
        probe("a getter before next", on -> on.createStatement().executeQuery(QUERY).getInt(1)),
        probe("an unset parameter", on -> on.prepareStatement("select ?").executeQuery().next()),
        probe("a parameter too many", on -> prepare(on, "select ?", 1, 2).executeQuery().next()),
        probe("executeUpdate on a query", on -> on.createStatement().executeUpdate(QUERY)),
        probe("the count of a query", on -> row(on, QUERY).getStatement().getUpdateCount()),
        probe("an empty batch", on -> on.createStatement().executeBatch().length),
        probe("auto-commit at first", Connection::getAutoCommit),
        probe("a result's type", on -> row(on, QUERY).getType()),
        probe("the columns of getSchemas", on -> labels(on.getMetaData().getSchemas("none", null))),
        probe(
            "the columns of getTables",
            on -> labels(on.getMetaData().getTables("none", null, null, null))),
        probe(
            "the columns of getColumns",
            on -> labels(on.getMetaData().getColumns("none", null, null, null))),
        probe("the columns of getTypeInfo", on -> labels(on.getMetaData().getTypeInfo())),
        probe(
            "the columns of getPrimaryKeys",
            on -> labels(on.getMetaData().getPrimaryKeys(null, null, "t"))),
        probe(
            "the columns of getImportedKeys",
            on -> labels(on.getMetaData().getImportedKeys(null, null, "t"))),
        probe(
            "a result once its statement has run again",
            on -> {
              ResultSet first = on.createStatement().executeQuery(QUERY);
              first.getStatement().execute(QUERY);
              return first.isClosed();
            }));
  }

  private static Object outcome(Probe probe, Connection on) throws Exception {
    try {
      return probe.on(on);
    } catch (SQLException e) {
      return "throws";
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("conventions")
  void aConventionIsDuckDbs(String name, Probe probe) throws Exception {
    assertThat(outcome(probe, connection)).as(name).isEqualTo(outcome(probe, duck));
  }
}
