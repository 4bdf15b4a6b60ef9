package dev.kindling.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnpackerTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2_000, 1 << 30})
  void groupsComeOutWholeAndInSmallBatchesHoweverLittleMemoryThereIs(
      long memory, @TempDir Path scratch) {
    Random random = new Random(7);
    FrameBuilder rows = Frame.builder("k string, id long");
    IntStream.range(0, 40_000)
        .forEach(id -> rows.add(random.nextInt(3) == 0 ? null : "k" + random.nextInt(9000), id));
    Frame input = rows.build();
    Source source = new Source(input.schema(), 2, List.of(0), List.of(0), true);
    Frame blocks =
        Frame.concat(
            IntStream.range(0, 40)
                .boxed()
                .flatMap(
                    part ->
                        new Packer(
                                once(input.slice(part * 1000, part * 1000 + 1000)),
                                new Job.Pack("pack", source, 8),
                                part)
                            .stream())
                .map(Frames::wrap)
                .toList());
    List<Runnable> atEnd = new ArrayList<>();

    List<Frame> batches =
        new Unpacker(
                once(blocks.sort(Comparator.comparingInt(block -> block.getInt("bucket")))),
                source,
                new Host(0, scratch, atEnd::add),
                memory)
            .stream().map(Frames::wrap).toList();

    List<Object> keys = Frame.concat(batches).column("k").values();
    assertThat(Frame.concat(batches).sort(Comparator.comparingLong(row -> row.getLong("id"))))
        .isEqualTo(input);
    assertThat(
            IntStream.range(0, keys.size())
                .filter(i -> i == 0 || !Objects.equals(keys.get(i), keys.get(i - 1)))
                .count())
        .isEqualTo(keys.stream().distinct().count());
    assertThat(batches).allMatch(batch -> Frames.unwrap(batch).byteSize() < memory + 6000);
    assertThat(atEnd.isEmpty()).as("nothing was spilled").isEqualTo(memory == 1 << 30);
    assertThat(scratch).isEmptyDirectory();
  }

  private static Lookahead<StructVector> once(Frame frame) {
    return Lookahead.of(new ArrayDeque<>(List.of(Frames.unwrap(frame)))::poll);
  }
}
