package dev.kindling.benchmarks;

import dev.kindling.frame.Frame;
import dev.kindling.local.LocalSpark;
import dev.kindling.polyglot.RFunction;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Races functions in pandas and R against PySpark's and Java's, and prints a Markdown table. */
public final class ScriptRaces {
  private static final int SLOTS = 2;
  private static final int MANY = 20_000;
  private static final List<Work> ALL =
      List.of(
          new Work("partitions", Work.Kind.PARTITIONS, Work.numbers("id % 100", Work.ROWS, 4)),
          new Work("groups-100", Work.Kind.GROUPS, Work.numbers("id % 100", Work.ROWS, 4)),
          new Work("groups-20k", Work.Kind.GROUPS, Work.numbers("id % " + MANY, Work.ROWS, 4)));

  private ScriptRaces() {}

  /** Takes the names of the work to do, or none for all. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String python = Peer.python();
    List<Work> chosen =
        ALL.stream()
            .filter(work -> arguments.length == 0 || List.of(arguments).contains(work.name()))
            .toList();
    if (chosen.size() < arguments.length) {
      throw new IllegalArgumentException("the names are " + ALL.stream().map(Work::name).toList());
    }
    Peer.pyspark().printHeader("local[2]");
    try (LocalSpark server = SideBySide.server("4.1.2").start()) {
      for (Work work : chosen) {
        Map<String, List<String>> commands = new LinkedHashMap<>();
        commands.put("PySpark", Commands.pyspark(python, work));
        commands.put("pandas", Commands.script(python, work));
        commands.put("R", Commands.script("R", work));
        commands.put("Java", Commands.kindling(work.kind().name(), work.query()));
        Map<String, Race.Result> results = Race.run(commands, false, server.url());
        Peer.pyspark().print(work.name(), results);
        if (work.name().equals("groups-20k")) {
          compareWithFloor(
              Objects.requireNonNull(results.get("R")).median(),
              Objects.requireNonNull(results.get("Java")).median());
        }
      }
    }
  }

  private static void compareWithFloor(double r, double java) throws InterruptedException {
    double own =
        RFunction.file(ScriptContender.R, "own_time")
            .apply(Frame.row("groups", MANY, "rows", Work.ROWS / MANY))
            .doubles("x")[0];
    double floor = java + own / SLOTS;
    System.out.printf(
        "%nThe R function takes %.2f s in a plain loop. Java's row and that, shared over %d cores, make %.2f s; R's row is %.2f times it.%n",
        own, SLOTS, floor, r / floor);
  }
}
