package dev.kindling.benchmarks;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One piece of work, which every contender does in its own best way. */
record Work(String name, Kind kind, String query) {
  enum Kind {
    /** From the start of the process to the value of a query. */
    FIRST_RESULT,
    /** All rows to the client. The answer is their number plus the first value of the last. */
    COLLECT,
    /** As many local rows as the query says to the server, and a sum of them. */
    UPLOAD,
    /** The sum of a*b + c*d for each partition, in a function. */
    PARTITIONS,
    /** The same for each group of k. */
    GROUPS,
    /** A function that gives every row back, with a*b + c*d added. */
    ROWS,
    /**
     * A function that sleeps for each group's ms, and then a sort by k. The number of the run
     * stands for RUN in the query. The answer is the sum of each k times its place.
     */
    SLOW_GROUPS,
    /**
     * As many new columns as the query says, one in each step. The answer is the very last value.
     */
    MUTATES,
    /** Ten verbs on the JSON file that the query names. The answer is the first row's total. */
    JSON
  }

  static final int ROWS = 10_000_000;

  static final List<Work> ALL =
      List.of(
          new Work("start", Kind.FIRST_RESULT, "select 1"),
          new Work("collect", Kind.COLLECT, numbers("id % 100", ROWS, 4)),
          new Work("collect-wide", Kind.COLLECT, wide()),
          new Work("upload", Kind.UPLOAD, "1000000"),
          new Work("partitions", Kind.PARTITIONS, numbers("id % 100", ROWS, 4)),
          new Work("rows", Kind.ROWS, numbers("id % 100", ROWS, 4)),
          new Work("groups-100", Kind.GROUPS, numbers("id % 100", ROWS, 4)),
          new Work("groups-random", Kind.GROUPS, random()),
          new Work("groups-100k", Kind.GROUPS, numbers("id % 100000", ROWS, 4)),
          new Work(
              "groups-skewed", Kind.GROUPS, numbers("if(id % 2 = 0, 0, id % 10000)", ROWS, 4)));

  static String numbers(String key, long rows, int partitions) {
    return "select "
        + key
        + " k, id*0.5d a, id*0.25d b, id*2d c, id*3d d from range(0, "
        + rows
        + ", 1, "
        + partitions
        + ")";
  }

  /** Doubles that use all their bits, so that no shuffle can shrink them. */
  private static String random() {
    return Stream.of("a", "b", "c", "d")
        .map(name -> "abs(xxhash64(id, '%1$s') / 1e18) %1$s".formatted(name))
        .collect(
            Collectors.joining(", ", "select id % 100 k, ", " from range(0, " + ROWS + ", 1, 4)"));
  }

  /** A million rows of 31 columns: text, doubles and dates, a tenth of them null. */
  private static String wide() {
    return IntStream.range(0, 10)
        .mapToObj(
            i ->
                "if(id %% 10 = %1$d, null, concat('text ', id %% 977%1$d)) s%1$d, if(id %% 10 = %1$d, null, id / 7) x%1$d, if(id %% 10 = %1$d, null, date_from_unix_date(int(id %% 9000))) d%1$d"
                    .formatted(i))
        .collect(Collectors.joining(", ", "select id, ", " from range(0, 1000000, 1, 4)"));
  }
}
