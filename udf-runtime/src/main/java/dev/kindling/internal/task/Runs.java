package dev.kindling.internal.task;

import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.util.function.ObjIntConsumer;

/** Rows put in order of a small number that each has, keeping their order otherwise. */
final class Runs {
  private final StructVector rows;
  private final int[] starts;

  private Runs(StructVector unsorted, int[] numbers, int count) {
    starts = new int[count + 1];
    for (int number : numbers) {
      starts[number + 1]++;
    }
    for (int i = 0; i < count; i++) {
      starts[i + 1] += starts[i];
    }
    int[] next = starts.clone();
    int[] order = new int[numbers.length];
    for (int row = 0; row < numbers.length; row++) {
      order[next[numbers[row]]++] = row;
    }
    rows = count == 1 ? unsorted : unsorted.take(order);
  }

  /** By some bits of the hash of the keys, from bit {@code shift} up. */
  static Runs byHash(StructVector rows, StructVector keys, int shift, int bits) {
    int[] numbers = new int[rows.size()];
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = (int) (keys.keyHash(row) >>> shift) & ((1 << bits) - 1);
    }
    return new Runs(rows, numbers, 1 << bits);
  }

  /** The rows with those of equal keys next to each other. */
  static StructVector grouped(StructVector rows, StructVector keys) {
    int[] groups = new int[rows.size()];
    // Open addressing: each slot holds one more than the first row of a group, or 0.
    int[] slots = new int[64];
    int count = 0;
    for (int row = 0; row < groups.length; row++) {
      if (row > 0 && keys.sameKey(row, keys, row - 1)) {
        groups[row] = groups[row - 1];
        continue;
      }
      int slot = find(slots, keys, row);
      if (slots[slot] != 0) {
        groups[row] = groups[slots[slot] - 1];
        continue;
      }
      slots[slot] = row + 1;
      groups[row] = count++;
      if (count * 4L > slots.length) {
        slots = doubled(slots, keys);
      }
    }
    return count == 1 ? rows : new Runs(rows, groups, count).rows;
  }

  private static int find(int[] slots, StructVector keys, int row) {
    int slot = (int) Vector.mix(1, keys.keyHash(row)) & (slots.length - 1);
    while (slots[slot] != 0 && !keys.sameKey(row, keys, slots[slot] - 1)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private static int[] doubled(int[] slots, StructVector keys) {
    int[] larger = new int[slots.length * 2];
    for (int entry : slots) {
      if (entry != 0) {
        larger[find(larger, keys, entry - 1)] = entry;
      }
    }
    return larger;
  }

  /** Packs each run that has rows, and gives it with its number. */
  void forEachBlock(ObjIntConsumer<byte[]> action) {
    for (int i = 0; i + 1 < starts.length; i++) {
      if (starts[i] < starts[i + 1]) {
        action.accept(Blocks.pack(rows, starts[i], starts[i + 1]), i);
      }
    }
  }
}
