package dev.kindling.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times {@code kindling sql} with no server running, from its start to its exit. */
public final class LocalStart {
  private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "5"));
  private static final int ARCHIVE_SECONDS = 300;

  private LocalStart() {}

  /** Takes the {@code bin/kindling} of other builds, which take turns with this one. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    Stream.concat(Stream.of(Commands.commandLine("").get(0)), Stream.of(arguments))
        .forEach(launcher -> seconds.put(launcher, new ArrayList<>()));
    Path home = Files.createTempDirectory("kindling-start-");
    try {
      // A first run resolves Spark's jars, and leads to the archives of command and server.
      for (String launcher : seconds.keySet()) {
        System.out.printf("First run of %s: %.2f s%n", launcher, run(launcher, home));
        awaitArchive(home);
      }
      for (int round = 0; round < RUNS; round++) {
        for (var entry : seconds.entrySet()) {
          entry.getValue().add(run(entry.getKey(), home));
        }
      }
    } finally {
      MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    System.out.printf("%n| Command | Median s | Min to max s |%n|---|--:|--:|%n");
    seconds.forEach(
        (launcher, all) ->
            System.out.printf(
                "| %s | %.2f | %.2f to %.2f |%n",
                launcher,
                Quantiles.median().compute(all),
                Collections.min(all),
                Collections.max(all)));
  }

  private static double run(String launcher, Path home) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(launcher, "sql", "--local", "--format", "csv", "select 1 as one")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    for (String name : List.of("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")) {
      command.environment().put(name, home.toString());
    }
    long start = System.nanoTime();
    Process process = command.start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    Preconditions.checkState(
        process.waitFor() == 0 && lines.equals(List.of("one", "1")), "%s gave %s", launcher, lines);
    return (System.nanoTime() - start) / 1e9;
  }

  private static void awaitArchive(Path home) throws IOException, InterruptedException {
    for (int waited = 0; !hasArchive(home); waited++) {
      Preconditions.checkState(waited < ARCHIVE_SECONDS, "the server's archive was not made");
      Thread.sleep(1000);
    }
  }

  private static boolean hasArchive(Path home) throws IOException {
    try (Stream<Path> folders = Files.list(home.resolve("kindling/spark-classes"))) {
      return folders.anyMatch(folder -> Files.exists(folder.resolve("spark.jsa")));
    }
  }
}
