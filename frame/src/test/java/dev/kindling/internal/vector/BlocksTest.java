package dev.kindling.internal.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BlocksTest {
  private final Blocks blocks = new Blocks();

  @Test
  void numbersComeBackBitForBitWhicheverBitsDiffer() {
    Random random = new Random(7);
    for (int low = 0; low < Long.SIZE; low++) {
      for (int high = low; high < Long.SIZE; high++) {
        long varying = (-1L >>> (Long.SIZE - 1 - high)) & (-1L << low);
        long base = random.nextLong();
        long[] bits =
            LongStream.concat(LongStream.of(0, varying), random.longs(random.nextInt(20)))
                .map(noise -> base ^ (noise & varying))
                .toArray();
        double[] doubles = LongStream.of(bits).mapToDouble(Double::longBitsToDouble).toArray();
        Frame frame =
            Frame.of(
                Column.ofLongs("l", bits),
                Column.ofInts("i", LongStream.of(bits).mapToInt(value -> (int) value).toArray()),
                Column.ofDoubles("d", doubles));

        Frame back = Frames.wrap(blocks.unpack(frame.schema(), List.of(pack(frame))));

        assertThat(back).isEqualTo(frame);
        assertThat(
                DoubleStream.of(back.doubles("d")).mapToLong(Double::doubleToRawLongBits).toArray())
            .isEqualTo(bits);
      }
    }
  }

  @Test
  void aBlockLeavesOutWhatItsRowsShareAndKnowsItsFullSize() {
    long[] keys = LongStream.generate(() -> 42).limit(1000).toArray();
    long[] ids = LongStream.range(1L << 40, (1L << 40) + 1000).toArray();

    byte[] block = pack(Frame.of(Column.ofLongs("k", keys), Column.ofLongs("id", ids)));

    assertThat(block.length).isBetween(2000, 2100);
    assertThat(Blocks.byteSize(block)).isEqualTo(16_000);
  }

  private byte[] pack(Frame frame) {
    return blocks.pack(Frames.unwrap(frame), 0, frame.rowCount());
  }
}
