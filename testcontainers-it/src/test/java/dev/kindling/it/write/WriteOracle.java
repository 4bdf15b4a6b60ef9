package dev.kindling.it.write;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Functions;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.WriteResult;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.testing.RandomFrames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Takes random frames through every mode. After each write the target must hold exactly what a
 * model in memory holds or, if the write was refused, what it held before. {@code -Dit.writes=N}
 * multiplies the number of frames.
 */
final class WriteOracle {
  enum Mode {
    CREATE,
    APPEND,
    OVERWRITE_PARTITIONS,
    UPSERT,
    OVERWRITE;

    TableWriter of(TableWriter writer) {
      return switch (this) {
        case CREATE -> writer;
        case APPEND -> writer.append();
        case OVERWRITE -> writer.overwrite();
        case OVERWRITE_PARTITIONS -> writer.overwritePartitions();
        case UPSERT -> writer.upsert("id");
      };
    }

    /** What a target holds afterwards. */
    Frame apply(Frame old, Frame given, String partition) {
      String key = this == UPSERT ? "id" : partition;
      Set<Object> replaced = new HashSet<>(given.column(key).values());
      return switch (this) {
        case CREATE, OVERWRITE -> given;
        case APPEND -> Frame.concat(List.of(old, given));
        case OVERWRITE_PARTITIONS, UPSERT ->
            Frame.concat(List.of(old.filter(row -> !replaced.contains(row.get(key))), given));
      };
    }
  }

  private static final List<String> PIECES =
      List.of(
          "007", "7", "1.50", "a", "A", " ", "\"", "'", ",", "\n", "\r", "\r\n", "\t", "\\", "\\N",
          "NA", "null", "#", "%41", "+", "/", "=", ":", "*", "\uFEFF", "\u4e16");
  private static final List<String> ZONES = List.of("UTC", "America/New_York", "Asia/Kolkata");

  private final Spark spark;
  private final String format;
  private final Supplier<Target> targets;
  private int accepted;
  private int refused;

  WriteOracle(Spark spark, String format, Supplier<Target> targets) {
    this.spark = spark;
    this.format = format;
    this.targets = targets;
  }

  void check(int frames) {
    int count = frames * Integer.getInteger("it.writes", 1);
    try {
      // A frame whose types the format refuses outright does not count.
      for (int seed = 0, done = 0; done < count; seed++) {
        assertThat(seed).as("frames tried in %s", format).isLessThan(10 + 6 * count);
        done += checkSeed(seed + 1000L * Math.floorMod(format.hashCode(), 97)) ? 1 : 0;
      }
    } finally {
      spark.conf().unset("spark.sql.session.timeZone");
    }
    System.out.printf("%s: %d writes read back equal, %d refused%n", format, accepted, refused);
  }

  private boolean checkSeed(long seed) {
    Random random = new Random(seed * 7919);
    Frame all = frame(seed, random);
    spark.conf().set("spark.sql.session.timeZone", ZONES.get(random.nextInt(ZONES.size())));
    List<String> candidates =
        all.schema().fields().stream()
            .filter(
                field ->
                    !field.name().equals("id")
                        && (field.type() instanceof Simple || field.type().isNumeric()))
            .map(Field::name)
            .toList();
    String partition =
        random.nextInt(4) == 0 ? null : candidates.get(random.nextInt(candidates.size()));
    Frame held = null;
    try (Target target = targets.get()) {
      for (Mode mode : Mode.values()) {
        boolean merges = format.equals("delta") || format.equals("iceberg");
        if ((mode == Mode.UPSERT && !merges)
            || (mode == Mode.OVERWRITE_PARTITIONS && partition == null)) {
          continue;
        }
        // An append repeats no id, so that each key of an upsert matches one row.
        int skipped = mode == Mode.CREATE ? 1 : mode == Mode.APPEND ? 0 : -1;
        Frame given = all.filter(row -> random.nextBoolean() && row.getLong("id") % 2 != skipped);
        given = given.rowCount() == 0 && mode == Mode.CREATE ? all.head(1) : given;
        String context =
            "seed %d, %s, %s, partitioned by %s, of\n%s"
                .formatted(seed, format, mode, partition, given.toString(30));
        try {
          held =
              step(
                  target,
                  mode,
                  held,
                  given,
                  partition == null ? "id" : partition,
                  partition != null);
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError(context + "\n" + e.getMessage(), e);
        }
        if (held == null) {
          return false;
        }
      }
    }
    return true;
  }

  private Frame step(
      Target target, Mode mode, Frame held, Frame given, String partition, boolean partitioned) {
    List<String> shuffled = new ArrayList<>(given.columnNames());
    if (mode != Mode.CREATE && mode != Mode.OVERWRITE) {
      Collections.reverse(shuffled);
    }
    TableWriter writer =
        mode.of(spark.copyTo(given).select(shuffled.toArray(String[]::new)).write());
    if (mode == Mode.CREATE) {
      writer = partitioned ? writer.format(format).partitionBy(partition) : writer.format(format);
    }
    Frame expected;
    try {
      WriteResult result = target.write(writer);
      result.rows().ifPresent(rows -> assertThat(rows).isEqualTo(given.rowCount()));
      expected = mode.apply(held, given, partition);
      accepted++;
    } catch (QueryException e) {
      assertThat(e).hasMessageNotContaining("INTERNAL_ERROR");
      expected = held;
      refused++;
      if (Boolean.getBoolean("it.verbose")) {
        System.out.println(
            "refused: "
                + format
                + " "
                + mode
                + " "
                + e.getMessage().lines().findFirst().orElse(""));
      }
    }
    if (expected == null) {
      assertThat(target.exists()).isFalse();
    } else {
      assertFrame(readBack(target, expected)).ignoringRowOrder().isEqualTo(expected);
    }
    return expected;
  }

  private Frame readBack(Target target, Frame expected) {
    Table table =
        target
            .read(format, expected.schema())
            .select(expected.columnNames().toArray(String[]::new));
    if (format.equals("iceberg")) {
      // Its narrowest integer is int.
      for (Field field : expected.schema().fields()) {
        table =
            table.mutate(field.name(), Functions.col(field.name()).cast(field.type().toString()));
      }
    }
    return table.collect();
  }

  private Frame frame(long seed, Random random) {
    Frame[] sample = new Frame[1];
    int depth = format.equals("csv") ? 0 : random.nextInt(3);
    JqwikSession.run(
        Long.toString(seed),
        () ->
            sample[0] =
                RandomFrames.frames(RandomFrames.types(depth, true))
                    .filter(frame -> frame.rowCount() > 3)
                    .sample());
    int rows = sample[0].rowCount();
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      texts.add(
          random.nextInt(8) == 0
              ? null
              : IntStream.rangeClosed(0, random.nextInt(2))
                  .mapToObj(n -> PIECES.get(random.nextInt(PIECES.size())))
                  .collect(Collectors.joining()));
    }
    List<Column> columns =
        new ArrayList<>(List.of(Column.ofLongs("id", LongStream.range(0, rows).toArray())));
    columns.add(random.nextInt(2), Column.of("text", Simple.STRING, texts));
    for (String name : sample[0].columnNames()) {
      // Delta refuses a space in a name, and ORC a backtick.
      String plain =
          name.replace(format.equals("delta") ? " " : format.equals("orc") ? "`" : "_", "_");
      columns.add(
          random.nextInt(columns.size() + 1),
          Column.of(plain, sample[0].column(name).type(), sample[0].column(name).values()));
    }
    return Frame.of(columns);
  }
}
