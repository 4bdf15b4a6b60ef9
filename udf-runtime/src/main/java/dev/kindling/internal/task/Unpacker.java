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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a packed shuffle: from blocks sorted by bucket to batches in which each
 * group's rows lie together. A bucket too large for memory is split through scratch files, so
 * memory never follows the size of a partition.
 */
final class Unpacker extends Lookahead<StructVector> {
  private static final int SPLIT_BITS = 4;

  private static final int SPLIT_BATCH_BYTES = 2 << 20;

  /** Blocks whose keys share the lowest {@code usedBits} bits of their hash. */
  private record Pile(Iterator<byte[]> blocks, int usedBits) {}

  private final Lookahead<StructVector> input;
  private final Schema columns;
  private final UnaryOperator<StructVector> cuts;
  private final Host host;
  private final long memory;
  private final Deque<Pile> piles = new ArrayDeque<>();
  private StructVector shuffled = StructVector.of(Packer.BLOCKS, 0);
  private int position;
  private final Blocks codec = new Blocks();
  private @Nullable Split split;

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
      StructVector ofLargest = split == null ? null : split.poll();
      if (ofLargest != null) {
        return ofLargest;
      }
      split = null;
      Pile pile = piles.isEmpty() ? nextPile() : piles.pop();
      if (pile == null) {
        return null;
      }
      List<byte[]> held = take(pile.blocks(), memory);
      if (pile.blocks().hasNext()) {
        Deque<byte[]> first = new ArrayDeque<>(held);
        Iterator<byte[]> all =
            Lookahead.of(
                () ->
                    first.isEmpty() && pile.blocks().hasNext()
                        ? pile.blocks().next()
                        : first.poll());
        split = new Split(new Pile(all, pile.usedBits()));
      } else if (!held.isEmpty()) {
        StructVector rows = codec.unpack(columns, held);
        held.clear();
        return Runs.grouped(rows, cuts.apply(rows));
      }
    }
  }

  private @Nullable Pile nextPile() {
    int bucket = nextBucket();
    return bucket < 0
        ? null
        : new Pile(
            Lookahead.of(() -> nextBucket() == bucket ? nextBlock() : null), Buckets.USED_BITS);
  }

  private int nextBucket() {
    if (position == shuffled.size()) {
      if (!input.hasNext()) {
        return -1;
      }
      shuffled = input.next();
      position = 0;
    }
    return (int) ((FixedVector) shuffled.child(1)).longAt(position);
  }

  private byte[] nextBlock() {
    BytesVector blocks = (BytesVector) shuffled.child(3);
    position++;
    return blocks.size() == 1 ? blocks.data() : blocks.bytesAt(position - 1);
  }

  /** The next blocks, until their rows come to so many bytes. */
  private static List<byte[]> take(Iterator<byte[]> blocks, long limit) {
    List<byte[]> taken = new ArrayList<>();
    for (long bytes = 0; bytes < limit && blocks.hasNext(); ) {
      taken.add(blocks.next());
      bytes += Blocks.byteSize(taken.get(taken.size() - 1));
    }
    return taken;
  }

  /**
   * Gives the rows of a pile's likeliest largest group, which no bits of the hash would ever split,
   * and meanwhile spreads the rest over files by more bits. Taking one group out each time also
   * ends the splitting when hashes collide.
   */
  private final class Split extends Lookahead<StructVector> {
    private final Pile pile;
    private final SpillFile[] spread = new SpillFile[1 << SPLIT_BITS];
    private @Nullable StructVector largest;

    Split(Pile pile) {
      this.pile = pile;
      Arrays.setAll(spread, i -> new SpillFile(host));
    }

    @Override
    protected @Nullable StructVector advance() {
      while (pile.blocks().hasNext()) {
        StructVector rows =
            codec.unpack(columns, take(pile.blocks(), Math.min(memory, SPLIT_BATCH_BYTES)));
        StructVector keys = cuts.apply(rows);
        largest = largest == null ? majority(keys) : largest;
        Runs runs = Runs.byHashBut(rows, keys, pile.usedBits(), SPLIT_BITS, largest);
        runs.forEachBlock(spread.length, codec, (block, i) -> spread[i].add(block));
        StructVector group = runs.rowsOf(spread.length, spread.length + 1);
        if (group.size() > 0) {
          return group;
        }
      }
      for (SpillFile file : spread) {
        piles.push(new Pile(file, pile.usedBits() + SPLIT_BITS));
      }
      return null;
    }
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
