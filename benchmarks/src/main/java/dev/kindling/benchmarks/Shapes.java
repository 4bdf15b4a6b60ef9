package dev.kindling.benchmarks;

import dev.kindling.local.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Races the clients on work whose time is not in its rows, and prints Markdown tables. */
public final class Shapes {
  private static final int SLOTS = 4;
  private static final int GROUPS = 80;
  private static final int MILLIS = 200;
  private static final int SLOWER = 20;
  private static final Path JSON = Path.of("benchmarks/target/lines.json").toAbsolutePath();

  private static final Work EVEN = slowGroups("slow-groups", "k", MILLIS);
  private static final Work NAMED =
      slowGroups("slow-groups-hashed", "xxhash64(k) % 100000", MILLIS);

  /** Which group is the slow one decides the time, so each run has another. */
  private static final Work ONE_SLOW = slowGroups("one-slower-group", "k", MILLIS * SLOWER);

  private static final List<Work> ONE_JVM =
      List.of(
          EVEN,
          NAMED,
          new Work("mutates", Work.Kind.MUTATES, "250"),
          new Work("json", Work.Kind.JSON, JSON.toString()));

  private Shapes() {}

  private static Work slowGroups(String name, String key, int longest) {
    return new Work(
        name,
        Work.Kind.SLOW_GROUPS,
        "select %s k, double(if(k = RUN * 37 %% %d, %d, %d)) a from (select id %% %d k from range(8000))"
            .formatted(key, GROUPS, longest, MILLIS, GROUPS));
  }

  /** Takes the names of the work to do, or none for all. */
  public static void main(String[] arguments) throws IOException {
    List<String> names = List.of(arguments);
    Files.write(
        JSON,
        IntStream.range(0, 600_000)
            .mapToObj(
                i -> "{\"id\":%d,\"k\":\"k%d\",\"a\":%s}".formatted(i, i % 100, i % 1000 / 4.0))
            .toList());
    System.out.printf(
        "The best schedule takes %.2f s, and with one slower group %.2f s.%n",
        GROUPS * MILLIS / 1e3 / SLOTS, (GROUPS - 1 + SLOWER) * MILLIS / 1e3 / SLOTS);
    for (Peer peer : Peer.all()) {
      race(peer, "local[" + SLOTS + "]", ONE_JVM, names);
      race(peer, "local-cluster[2," + SLOTS / 2 + ",1024]", List.of(EVEN, ONE_SLOW), names);
    }
  }

  private static void race(Peer peer, String master, List<Work> all, List<String> names)
      throws IOException {
    List<Work> chosen =
        all.stream().filter(work -> names.isEmpty() || names.contains(work.name())).toList();
    if (chosen.isEmpty()) {
      return;
    }
    peer.printHeader(master);
    try (LocalSpark server = SideBySide.server(peer.version()).master(master).start()) {
      for (Work work : chosen) {
        Map<String, List<String>> commands = new LinkedHashMap<>();
        commands.put(peer.name(), peer.command().apply(work));
        commands.put("Kindling", Commands.kindling(work.kind().name(), work.query()));
        if (work.kind() == Work.Kind.MUTATES) {
          commands.put("Kindling, one mutate", Commands.kindling("ONE_MUTATE", work.query()));
        }
        peer.print(work.name(), Race.run(commands, false, server.url()));
      }
    }
  }
}
