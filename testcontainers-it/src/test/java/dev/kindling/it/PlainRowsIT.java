package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.internal.transport.Transport;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;

/** On a server that cannot be given the beans for rows, functions get the same rows another way. */
@Tag("contract")
class PlainRowsIT extends SparkTest {
  /** Makes a connection upload everything but the classes of the beans. */
  @SuppressWarnings("unchecked")
  private static void withholdBeans(Spark connection) throws ReflectiveOperationException {
    Object shipping =
        field(field(connection, "session").get(connection), "shipping")
            .get(field(connection, "session").get(connection));
    Field transport = field(shipping, "transport");
    Object real = transport.get(shipping);
    InvocationHandler filter =
        (proxy, method, arguments) -> {
          if (method.getName().equals("upload")) {
            arguments[0] =
                ((List<Transport.Artifact>) arguments[0])
                    .stream()
                        .filter(artifact -> !artifact.name().contains("internal/rows/"))
                        .toList();
          }
          return method.invoke(real, arguments);
        };
    transport.set(
        shipping,
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, filter));
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static Table through(Spark on, int width, boolean grouped) {
    String more =
        IntStream.range(0, width)
            .mapToObj(i -> ", nullif(id, " + i + ") n" + i)
            .collect(Collectors.joining());
    Table table =
        on.sql(
            "select id % 3 k, string(id) s, id / 7 x, date '1582-10-09' d"
                + more
                + " from range(0, 9000, 1, 2)");
    return (grouped ? table.groupBy("k") : table).apply(table.schema(), f -> f);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({"1, false", "1, true", "20, false"})
  void theRowsAreTheSame(int width, boolean grouped) throws ReflectiveOperationException {
    try (Spark plain = Servers.connection().connect()) {
      withholdBeans(plain);
      assertThat(through(spark, width, grouped).explain()).contains("internal.rows.");
      assertThat(through(plain, width, grouped).explain()).doesNotContain("internal.rows.");
      assertThat(
              new HashSet<>(rows(through(plain, width, grouped)))
                  .equals(new HashSet<>(rows(through(spark, width, grouped)))))
          .as("the same rows")
          .isTrue();
    }
  }
}
