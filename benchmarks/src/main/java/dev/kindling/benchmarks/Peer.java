package dev.kindling.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Another client, the Spark that it runs on, and the table of Kindling's races against it. */
record Peer(String name, String version, Function<Work, List<String>> command) {
  /** Python's workers must match the server, so PySpark has a server of its own version. */
  static List<Peer> all() {
    Peer official = new Peer("official", "4.2.0", Commands::official);
    return System.getenv("PYSPARK_PYTHON") == null
        ? List.of(official)
        : List.of(official, pyspark());
  }

  /** For a race that has no other peer. */
  static Peer pyspark() {
    return new Peer("PySpark", "4.1.2", work -> Commands.pyspark(python(), work));
  }

  static String python() {
    return Objects.requireNonNull(
        System.getenv("PYSPARK_PYTHON"), "PYSPARK_PYTHON must name a Python with PySpark 4.1.2");
  }

  void printHeader(String master) {
    System.out.printf(
        "%nSpark %s, %s%n%n| Work | Client | Median s | Min to max s | Runs | Peak MiB | %s / this |%n|---|---|--:|--:|--:|--:|--:|%n",
        version, master, name);
  }

  void print(String work, Map<String, Race.Result> results) {
    double theirs = Objects.requireNonNull(results.get(name)).median();
    results.forEach(
        (client, result) ->
            System.out.printf(
                "| %s | %s | %.2f | %.2f to %.2f | %d | %.0f | %.2f |%n",
                work,
                client,
                result.median(),
                result.seconds()[0],
                result.seconds()[result.seconds().length - 1],
                result.seconds().length,
                result.mebibytes(),
                theirs / result.median()));
  }
}
