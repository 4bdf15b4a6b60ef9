package dev.kindling.benchmarks;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import dev.kindling.local.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Starts servers, races the clients on each piece of work, and prints Markdown tables. */
public final class SideBySide {
  private final Predicate<String> wanted;

  private SideBySide(List<String> names) {
    this.wanted = name -> names.isEmpty() || names.contains(name);
  }

  /** Takes the names of the work to do, or none for all. */
  public static void main(String[] arguments) throws IOException {
    List<String> known =
        Stream.concat(Work.ALL.stream().map(Work::name), Stream.of("scale")).toList();
    Preconditions.checkArgument(known.containsAll(List.of(arguments)), "the names are %s", known);
    SideBySide races = new SideBySide(List.of(arguments));
    System.out.printf(
        "%s, %d cores, Java %s%nClass paths: Kindling %.1f MB, official client %.1f MB%n",
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        megabytes(Commands.kindlingJars()),
        megabytes(Commands.officialJars()));
    for (Peer peer : Peer.all()) {
      races.against(peer);
    }
    if (races.wanted.test("scale")) {
      scale();
    }
  }

  private static double megabytes(List<Path> jars) {
    return jars.stream().mapToLong(jar -> jar.toFile().length()).sum() / 1e6;
  }

  static LocalSpark.Builder server(String version) {
    return LocalSpark.builder()
        .version(version)
        .master("local[2]")
        .memory("4g")
        .conf("spark.driver.maxResultSize", "0");
  }

  private void against(Peer peer) throws IOException {
    List<Work> chosen = Work.ALL.stream().filter(work -> wanted.test(work.name())).toList();
    if (chosen.isEmpty()) {
      return;
    }
    peer.printHeader("local[2]");
    try (LocalSpark server = server(peer.version()).start()) {
      for (Work work : chosen) {
        Map<String, List<String>> commands =
            new LinkedHashMap<>(Map.of(peer.name(), peer.command().apply(work)));
        commands.put("Kindling", Commands.kindling(work.kind().name(), work.query()));
        if (work.kind() == Work.Kind.FIRST_RESULT) {
          commands.put("kindling sql", Commands.commandLine(work.query()));
        } else if (work.name().equals("collect") && peer.name().equals("official")) {
          commands.put(
              "Kindling, heap 1.5x the data",
              Commands.kindling(
                  "COLLECT", work.query(), "-Xmx" + Work.ROWS * 40L * 3 / 2 / 1024 + "k"));
          commands.put("floor", Commands.kindling("FLOOR", work.query()));
        }
        peer.print(
            work.name(), Race.run(commands, work.kind() == Work.Kind.FIRST_RESULT, server.url()));
      }
    }
  }

  /** Ten times the rows in as many partitions, with a 64 MiB client and a 1 GiB executor. */
  private static void scale() throws IOException {
    System.out.printf(
        "%nTen times the rows%n%n| Work | 4M rows s | 40M rows s | Growth | Client's peak MiB | Executor's live MiB |%n|---|--:|--:|--:|--:|--:|%n");
    try (LocalSpark server = server("4.2.0").master("local-cluster[1,2,1024]").start()) {
      for (String kind : List.of("STREAM", "BATCHES", "GROUPS")) {
        List<Race.Result> results = new ArrayList<>();
        List<Double> heaps = new ArrayList<>();
        for (int rows : List.of(4_000_000, 40_000_000)) {
          // Spark holds a partition's whole result in one task, so a stream needs small partitions.
          String query =
              Work.numbers("id % " + rows / 1000, rows, kind.equals("STREAM") ? rows / 500_000 : 4);
          List<String> command = Commands.kindling(kind, query, "-Xmx64m");
          results.addAll(Race.run(Map.of("Kindling", command), false, server.url()).values());
          heaps.add(ExecutorHeap.peakMebibytes(command, server.url()));
        }
        Race.Result small = results.get(0);
        Race.Result large = results.get(1);
        System.out.printf(
            "| %s | %.2f | %.2f | %.1f | %.0f, then %.0f | %.0f, then %.0f |%n",
            Ascii.toLowerCase(kind),
            small.median(),
            large.median(),
            large.median() / small.median(),
            small.mebibytes(),
            large.mebibytes(),
            heaps.get(0),
            heaps.get(1));
      }
      // Spark's sort takes what memory it is allowed before it spills. This shows where that ends.
      String more = Work.numbers("id % 160000", 160_000_000, 4);
      System.out.printf(
          "%nExecutor's live MiB for groups of 160M rows in all: %.0f%n",
          ExecutorHeap.peakMebibytes(Commands.kindling("GROUPS", more, "-Xmx64m"), server.url()));
    }
  }
}
