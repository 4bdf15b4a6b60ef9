package dev.kindling.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.Spark;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.local.LocalSpark;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times the JDBC driver beside the client's own calls, in turns on one server, and prints a
 * Markdown table. The getters run in a JVM with a 128 MiB heap, which {@code collect} would not
 * fit.
 */
public final class JdbcCosts {
  private static final int WARM_UPS = 3;
  private static final int RUNS = 7;
  private static final long ROWS = 10_000_000;
  private static final int INSERTS = 100_000;
  private static final String NUMBERS =
      "select id, int(id % 100) k, id * 0.5d x from range(0, " + ROWS + ", 1, 4)";
  private static final String MIXED =
      "select id, concat('name ', id % 1000) name, id * 0.5d x from range(0, " + ROWS + ", 1, 4)";

  private interface Timed {
    double seconds() throws Exception;
  }

  private JdbcCosts() {}

  /** Takes no arguments. With one, it is the small JVM, which reads each query that stdin names. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      serveReads();
      return;
    }
    try (LocalSpark server = LocalSpark.builder().master("local[2]").memory("4g").start();
        Connection connection =
            DriverManager.getConnection(server.url().replaceFirst("sc:", "jdbc:kindling:"))) {
      System.out.println("| Work | Client, s | JDBC, s | Ratio |\n|---|--:|--:|--:|");
      Spark spark = connection.unwrap(Spark.class);
      raceReads(spark, server.url());
      spark.sql("create table loaded (id long, name string, x double) using parquet");
      race("100,000 inserts", () -> append(spark), () -> insert(connection));
      require(spark.table("loaded").count() == 2L * (WARM_UPS + RUNS) * INSERTS);
    }
  }

  private static void raceReads(Spark spark, String url) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-cp",
                System.getProperty("java.class.path"),
                JdbcCosts.class.getName(),
                "reader")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("SPARK_REMOTE", url);
    Process reader = command.start();
    try (PrintStream queries = new PrintStream(reader.getOutputStream(), true, UTF_8);
        BufferedReader times = reader.inputReader(UTF_8)) {
      for (String query : List.of(NUMBERS, MIXED)) {
        race(
            "10 million rows of long, "
                + (query.equals(NUMBERS) ? "int" : "string")
                + " and double",
            () -> collect(spark, query),
            () -> {
              queries.println(query);
              return Double.parseDouble(times.readLine());
            });
      }
    } finally {
      reader.destroy();
    }
  }

  private static double collect(Spark spark, String query) {
    long start = System.nanoTime();
    require(spark.sql(query).collect().rowCount() == ROWS);
    return since(start);
  }

  private static void serveReads() throws IOException, SQLException {
    BufferedReader queries = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (Connection connection = DriverManager.getConnection("jdbc:kindling:")) {
      for (String query = queries.readLine(); query != null; query = queries.readLine()) {
        System.out.println(read(connection, query));
      }
    }
  }

  private static double read(Connection connection, String query) throws SQLException {
    long start = System.nanoTime();
    boolean text = query.equals(MIXED);
    long ids = 0;
    long others = 0;
    double halves = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        ids += rows.getLong(1);
        others += text ? rows.getString(2).length() : rows.getInt(2);
        halves += rows.getDouble(3);
      }
    }
    require(ids == ROWS * (ROWS - 1) / 2 && halves * 2 == ids && others > ROWS);
    return since(start);
  }

  private static double append(Spark spark) {
    long start = System.nanoTime();
    FrameBuilder rows = Frame.builder("id long, name string, x double");
    for (long id = 0; id < INSERTS; id++) {
      rows.add(id, "name " + id, id * 0.5);
    }
    spark.copyTo(rows.build()).write().append().table("loaded");
    return since(start);
  }

  private static double insert(Connection connection) throws SQLException {
    long start = System.nanoTime();
    try (PreparedStatement insert =
        connection.prepareStatement("insert into loaded values (?, ?, ?)")) {
      for (long id = 0; id < INSERTS; id++) {
        insert.setLong(1, id);
        insert.setString(2, "name " + id);
        insert.setDouble(3, id * 0.5);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    return since(start);
  }

  private static void race(String work, Timed client, Timed jdbc) throws Exception {
    double[][] times = new double[2][RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      times[0][Math.max(0, run)] = client.seconds();
      times[1][Math.max(0, run)] = jdbc.seconds();
    }
    Arrays.stream(times).forEach(Arrays::sort);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f |%n",
        work,
        spread(times[0]),
        spread(times[1]),
        times[1][RUNS / 2] / times[0][RUNS / 2]);
  }

  private static String spread(double[] sorted) {
    return String.format(
        Locale.ROOT, "%.2f (%.2f-%.2f)", sorted[RUNS / 2], sorted[0], sorted[RUNS - 1]);
  }

  private static double since(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static void require(boolean right) {
    if (!right) {
      throw new IllegalStateException("The work gave a wrong answer.");
    }
  }
}
