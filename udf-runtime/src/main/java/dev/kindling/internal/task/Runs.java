package dev.kindling.internal.task;

import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.StructVector;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Rows put in order of a small number that each has, keeping their order otherwise. */
final class Runs {
  private final StructVector rows;
  private final int[] places;
  private final int[] starts;

  /** Turns the numbers into the rows' places. */
  Runs(StructVector rows, int[] numbers, int count) {
    this.rows = rows;
    starts = new int[count + 1];
    for (int number : numbers) {
      starts[number + 1]++;
    }
    for (int i = 0; i < count; i++) {
      starts[i + 1] += starts[i];
    }
    int[] next = starts.clone();
    places = numbers;
    for (int row = 0; row < places.length; row++) {
      places[row] = next[numbers[row]]++;
    }
  }

  /**
   * By some bits of the hash of the keys, from bit {@code shift} up. The rows of the one key {@code
   * apart} make a further, last run.
   */
  static Runs byHashBut(
      StructVector rows, StructVector keys, int shift, int bits, StructVector apart) {
    long[] hashes = keys.keyHashes();
    int[] numbers = hashBits(hashes, shift, bits);
    long hashApart = apart.keyHash(0);
    boolean exact = keys.hashesAreExact() && apart.hashesAreExact();
    for (int row = 0; row < numbers.length; row++) {
      if (hashes[row] == hashApart && (exact || keys.sameKey(row, apart, 0))) {
        numbers[row] = 1 << bits;
      }
    }
    return new Runs(rows, numbers, (1 << bits) + 1);
  }

  private static int[] hashBits(long[] hashes, int shift, int bits) {
    int[] numbers = new int[hashes.length];
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = (int) (hashes[row] >>> shift) & ((1 << bits) - 1);
    }
    return numbers;
  }

  /** The rows with those of equal keys next to each other. */
  static StructVector grouped(StructVector rows, StructVector keys) {
    Groups groups = new Groups(keys);
    return groups.count == 1
        ? rows
        : new Runs(rows, groups.numbers, groups.count).rowsOf(0, groups.count);
  }

  /** Numbers the groups of some keys, with a hash table that holds the first row of each. */
  private static final class Groups {
    private final StructVector keys;
    private final long[] hashes;
    private final boolean exact;
    private final int[] numbers;
    private int count;

    /** Open addressing: each slot holds one more than a row, or 0. */
    private int[] slots = new int[256];

    Groups(StructVector keys) {
      this.keys = keys;
      this.hashes = keys.keyHashes();
      this.exact = keys.hashesAreExact();
      this.numbers = new int[hashes.length];
      for (int row = 0; row < numbers.length; row++) {
        int slot = find(row);
        if (slots[slot] != 0) {
          numbers[row] = numbers[slots[slot] - 1];
        } else {
          slots[slot] = row + 1;
          numbers[row] = count++;
          if (count * 4L > slots.length) {
            grow();
          }
        }
      }
    }

    private int find(int row) {
      // The lowest and the highest bits chose the bucket, so all these rows share them.
      int slot = (int) (hashes[row] >>> 20) & (slots.length - 1);
      while (slots[slot] != 0
          && !(hashes[row] == hashes[slots[slot] - 1]
              && (exact || keys.sameKey(row, keys, slots[slot] - 1)))) {
        slot = (slot + 1) & (slots.length - 1);
      }
      return slot;
    }

    private void grow() {
      int[] old = slots;
      slots = new int[old.length * 2];
      Arrays.stream(old)
          .filter(entry -> entry != 0)
          .forEach(entry -> slots[find(entry - 1)] = entry);
    }
  }

  /** The rows of the runs from {@code first} to before {@code end}. */
  StructVector rowsOf(int first, int end) {
    int[] order = Blocks.inverse(places);
    boolean all = starts[end] - starts[first] == order.length;
    return rows.take(all ? order : Arrays.copyOfRange(order, starts[first], starts[end]));
  }

  /** Packs each of the first runs that has rows, and gives it with its number. */
  void forEachBlock(int runs, Blocks codec, ObjIntConsumer<byte[]> action) {
    byte[][] blocks = codec.packRuns(rows, places, Arrays.copyOf(starts, runs + 1));
    for (int i = 0; i < runs; i++) {
      if (blocks[i].length > 0) {
        action.accept(blocks[i], i);
      }
    }
  }
}
