package dev.kindling.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.internal.util.ValueText;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/** Gives a test class its own session on the shared server. */
@Timeout(180)
public abstract class SparkTest {
  @SuppressWarnings("NonFinalStaticField")
  protected static Spark spark;

  @BeforeAll
  static void connect() {
    spark = Servers.connection().connect();
  }

  @AfterAll
  static void disconnect() {
    spark.close();
  }

  protected static boolean isAtLeast(String version) {
    return spark.version().compareTo(version) >= 0;
  }

  /** One partition of the numbers below n, as {@code id}. */
  protected static Table numbers(int n) {
    return spark.sql("select id from range(0, " + n + ", 1, 1)");
  }

  /** The only value of a table. */
  protected static Object value(Table table) {
    Frame frame = table.collect();
    assertThat(List.of(frame.rowCount(), frame.columnCount())).containsExactly(1, 1);
    return frame.column(0).get(0);
  }

  /** Each row as text, with a space between its values. */
  public static List<String> rows(Table table) {
    return table.collect().rows().stream()
        .map(row -> row.values().stream().map(ValueText::exact).collect(Collectors.joining(" ")))
        .toList();
  }

  /** A name for a table that no other run uses. */
  public static String freshName() {
    return "kindling_it_" + UUID.randomUUID().toString().replace("-", "");
  }
}
