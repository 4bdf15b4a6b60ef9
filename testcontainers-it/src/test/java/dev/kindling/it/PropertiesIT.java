package dev.kindling.it;

import static dev.kindling.Functions.arraySort;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectList;
import static dev.kindling.local.FrameAssert.assertFrame;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Servers;
import dev.kindling.testing.RandomFrames;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.junit.jupiter.api.Tag;

/** Random nested schemas and values through a real server. */
@Tag("slow")
class PropertiesIT {
  private static Spark spark;

  @BeforeContainer
  static void connect() {
    spark = Servers.connection().connect();
  }

  @AfterContainer
  static void disconnect() {
    spark.close();
  }

  @Provide
  Arbitrary<Frame> frames() {
    return RandomFrames.frames(RandomFrames.types(2, true));
  }

  @Provide
  Arbitrary<Frame> keys() {
    return RandomFrames.frames(RandomFrames.types(2, false));
  }

  @Property(
      tries = 25,
      seed = "20261231",
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void framesComeBackUnchangedFromCopyToAndApply(@ForAll("frames") Frame frame) {
    Table copied = spark.copyTo(frame);
    assertFrame(copied.collect()).isEqualTo(frame);
    assertFrame(copied.apply(frame.schema(), f -> f).collect()).isEqualTo(frame);
  }

  @Property(
      tries = 12,
      seed = "20261231",
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void packedGroupsAreThoseOfGroupBy(@ForAll("keys") Frame keys) {
    Frame twice = Frame.concat(List.of(keys, keys));
    Table grouped =
        spark
            .copyTo(
                twice.with(Column.ofLongs("#", LongStream.range(0, twice.rowCount()).toArray())))
            .groupBy(keys.columnNames().toArray(String[]::new));
    Table members =
        grouped.apply(
            keys.schema() + ", ids array<long>",
            f -> Frame.row("ids", Arrays.stream(f.longs("#")).sorted().toArray()));
    assertFrame(members.select("ids").collect())
        .ignoringRowOrder()
        .isEqualTo(
            grouped
                .summarise(arraySort(collectList(col("#"))).as("ids"))
                .ungroup()
                .select("ids")
                .collect());
  }
}
