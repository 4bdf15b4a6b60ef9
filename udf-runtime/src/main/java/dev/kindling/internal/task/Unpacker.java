package dev.kindling.internal.task;

import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a packed shuffle: from blocks sorted by bucket to batches in which each
 * group's rows lie together. A bucket too large for memory is split through scratch files, so
 * memory never follows the size of a partition.
 */
final class Unpacker extends Lookahead<StructVector> {
  private static final int SPLIT_BITS = 4;

  /** Blocks whose keys share the lowest {@code usedBits} bits of their hash. */
  private record Pile(Iterator<byte[]> blocks, int usedBits, boolean oneGroup) {}

  private final Lookahead<StructVector> input;
  private final Schema columns;
  private final UnaryOperator<StructVector> cuts;
  private final Host host;
  private final long memory;
  private final Deque<Pile> piles = new ArrayDeque<>();
  private StructVector shuffled = StructVector.of(Packer.BLOCKS, 0);
  private int position;

  Unpacker(Lookahead<StructVector> input, Source source, Host host) {
    this(
        input,
        source,
        host,
        Math.min(
            256 << 20,
            Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors()));
  }

  Unpacker(Lookahead<StructVector> input, Source source, Host host, long memory) {
    this.input = input;
    this.columns = source.columns();
    this.cuts = source.projection(source.cuts());
    this.host = host;
    this.memory = memory;
  }

  @Override
  protected @Nullable StructVector advance() {
    while (true) {
      if (piles.isEmpty()) {
        int bucket = nextBucket();
        if (bucket < 0) {
          return null;
        }
        piles.push(
            new Pile(
                Lookahead.of(() -> nextBucket() == bucket ? nextBlock() : null),
                Packer.BUCKET_BITS,
                false));
      }
      Pile pile = piles.pop();
      if (!pile.blocks().hasNext()) {
        continue;
      }
      StructVector rows = read(pile);
      if (pile.oneGroup()) {
        piles.push(pile);
        return rows;
      }
      if (!pile.blocks().hasNext()) {
        return Runs.grouped(rows, cuts.apply(rows));
      }
      split(rows, pile);
    }
  }

  private int nextBucket() {
    if (position == shuffled.size()) {
      if (!input.hasNext()) {
        return -1;
      }
      shuffled = input.next();
      position = 0;
    }
    return (int) ((FixedVector) shuffled.child(0)).longAt(position);
  }

  private byte[] nextBlock() {
    BytesVector blocks = (BytesVector) shuffled.child(1);
    position++;
    return blocks.size() == 1 ? blocks.data() : blocks.bytesAt(position - 1);
  }

  private StructVector read(Pile pile) {
    List<byte[]> blocks = new ArrayList<>();
    for (long bytes = 0; bytes < memory && pile.blocks().hasNext(); ) {
      blocks.add(pile.blocks().next());
      bytes += blocks.get(blocks.size() - 1).length;
    }
    return Blocks.unpack(columns, blocks);
  }

  /**
   * Spreads a pile over files by more bits of the hash. Its likeliest largest group gets a file of
   * its own, since no bits would ever split that. This also ends the splitting when hashes collide.
   */
  private void split(StructVector first, Pile pile) {
    StructVector largest = majority(cuts.apply(first));
    SpillFile alone = new SpillFile(host);
    SpillFile[] spread = new SpillFile[1 << SPLIT_BITS];
    Arrays.setAll(spread, i -> new SpillFile(host));
    for (StructVector rows = first; rows.size() > 0; rows = read(pile)) {
      StructVector keys = cuts.apply(rows);
      IntPredicate inLargest = row -> keys.sameKey(row, largest, 0);
      StructVector group = rows.take(IntStream.range(0, rows.size()).filter(inLargest).toArray());
      if (group.size() > 0) {
        alone.add(Blocks.pack(group, 0, group.size()));
      }
      StructVector rest =
          rows.take(IntStream.range(0, rows.size()).filter(inLargest.negate()).toArray());
      Runs.byHash(rest, cuts.apply(rest), pile.usedBits(), SPLIT_BITS)
          .forEachBlock((block, i) -> spread[i].add(block));
    }
    for (SpillFile file : spread) {
      piles.push(new Pile(file, pile.usedBits() + SPLIT_BITS, false));
    }
    piles.push(new Pile(alone, pile.usedBits(), true));
  }

  /** Boyer and Moore's vote: the key of most rows, if any key has most. */
  private static StructVector majority(StructVector keys) {
    int leader = 0;
    int lead = 0;
    for (int row = 0; row < keys.size(); row++) {
      leader = lead == 0 ? row : leader;
      lead += keys.sameKey(row, keys, leader) ? 1 : -1;
    }
    return keys.slice(leader, leader + 1);
  }
}
