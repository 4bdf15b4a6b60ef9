package dev.kindling.benchmarks;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs contenders in turn on one piece of work, and checks that they agree. */
final class Race {
  private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "9"));
  private static final int WARM_UPS = 3;

  /** A contender this slow gets one warm-up and three runs; five times slower, one run in all. */
  private static final double SLOW_SECONDS = 6;

  /** One contender's seconds, sorted, and its peak memory. */
  @SuppressWarnings("ArrayRecordComponent")
  record Result(double[] seconds, double mebibytes) {
    double median() {
      return com.google.common.math.Quantiles.median().compute(seconds);
    }
  }

  private final String url;
  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();
  private final Map<String, Double> memory = new HashMap<>();
  private double answer = Double.NaN;

  private Race(String url) {
    this.url = url;
  }

  static Map<String, Result> run(Map<String, List<String>> commands, boolean fromStart, String url)
      throws IOException {
    Race race = new Race(url);
    commands.keySet().forEach(name -> race.seconds.put(name, new ArrayList<>()));
    if (fromStart) {
      race.cold(commands);
    } else {
      race.warm(commands);
    }
    Map<String, Result> results = new LinkedHashMap<>();
    race.seconds.forEach(
        (name, all) ->
            results.put(
                name,
                new Result(
                    all.stream().mapToDouble(Double::doubleValue).sorted().toArray(),
                    race.memory.getOrDefault(name, Double.NaN))));
    return results;
  }

  private void cold(Map<String, List<String>> commands) throws IOException {
    for (int round = -WARM_UPS; round < RUNS; round++) {
      for (var command : commands.entrySet()) {
        try (Contender contender = new Contender(command.getValue(), url)) {
          // The command line prints a header, and then the value.
          boolean isCommandLine =
              command.getValue().contains("--format") && !contender.line().isEmpty();
          check(
              command.getKey(),
              isCommandLine ? Double.parseDouble(contender.line()) : contender.run().answer());
          record(command.getKey(), round >= 0, contender.secondsSinceStart(), contender);
        }
      }
    }
  }

  private void warm(Map<String, List<String>> commands) throws IOException {
    Map<String, Contender> contenders = new LinkedHashMap<>();
    Map<String, Double> latest = new HashMap<>();
    try (Closer closer = Closer.create()) {
      for (int round = -WARM_UPS; round < RUNS; round++) {
        for (var entry : commands.entrySet()) {
          double before = latest.getOrDefault(entry.getKey(), 0.0);
          if (before > 5 * SLOW_SECONDS || (before > SLOW_SECONDS && (round < 0 || round >= 3))) {
            continue;
          }
          // Each starts at its first turn. All at once would crowd a server that is still cold.
          Contender contender = contenders.get(entry.getKey());
          if (contender == null) {
            contender = new Contender(entry.getValue(), url);
            closer.register(contender::close);
            contenders.put(entry.getKey(), contender);
          }
          Contender.Run run = contender.run();
          latest.put(entry.getKey(), run.seconds());
          if (!entry.getKey().equals("floor")) {
            check(entry.getKey(), run.answer());
          }
          record(
              entry.getKey(),
              round >= 0 || run.seconds() > 5 * SLOW_SECONDS,
              run.seconds(),
              contender);
        }
      }
    }
  }

  private void record(String name, boolean counts, double time, Contender contender)
      throws IOException {
    if (counts) {
      Objects.requireNonNull(seconds.get(name)).add(time);
      double peak = contender.peakMebibytes();
      memory.merge(name, peak, (old, now) -> now.isNaN() || old > now ? old : now);
    }
  }

  private void check(String name, double found) {
    answer = Double.isNaN(answer) ? found : answer;
    if (!(Math.abs(found - answer) <= 1e-9 * Math.abs(answer))) {
      throw new IllegalStateException(
          name + " answered " + found + ", but the first answer was " + answer);
    }
  }
}
