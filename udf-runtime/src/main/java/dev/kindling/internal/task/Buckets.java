package dev.kindling.internal.task;

import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Which bucket of a packed shuffle takes a key, and which task takes a bucket. Every task has as
 * many buckets, and the lowest bits of a key's hash choose among them.
 */
final class Buckets {
  /** With fewer, a bucket's rows outgrow the processor's cache; with more, blocks get small. */
  private static final int WANTED = 128;

  /** No more bits of a key's hash than these are the same throughout a bucket. */
  static final int USED_BITS = Integer.numberOfTrailingZeros(WANTED);

  /** As many as a long is sure to hold. */
  private static final int DIGITS = 18;

  /** Keeps neighbouring series from cancelling out against neighbouring rounds. */
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final int tasks;
  private final int bits;
  private final int[] addresses;

  Buckets(int tasks) {
    this.tasks = tasks;
    this.bits = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(1, WANTED / tasks)));
    this.addresses = new int[tasks];
    Arrays.fill(addresses, -1);
    for (int address = 0, missing = tasks; missing > 0; address++) {
      int task = Math.floorMod(murmur(address), tasks);
      if (addresses[task] < 0) {
        addresses[task] = address;
        missing--;
      }
    }
  }

  int count() {
    return tasks << bits;
  }

  int task(int bucket) {
    return bucket >> bits;
  }

  /**
   * A number that Spark's shuffle sends to this bucket's task. A server that hashes in another way
   * spreads the buckets less evenly, and gives the same result.
   */
  int address(int bucket) {
    return addresses[task(bucket)];
  }

  /**
   * The bucket of each row of the key columns. Keys mostly end in a number that counts up, as ids,
   * dates and "store 17" do, so those that are otherwise equal are dealt out like cards.
   */
  int[] of(StructVector keys) {
    long[] hashes = keys.keyHashes();
    int last = keys.schema().size() - 1;
    long[] series =
        keys.project(
                Schema.of(keys.schema().fields().subList(0, last)),
                IntStream.range(0, last).toArray())
            .keyHashes();
    Vector ends = keys.child(last);
    FixedVector numbers =
        ends instanceof FixedVector fixed && fixed.layout().isInteger() ? fixed : null;
    int[] buckets = new int[hashes.length];
    for (int row = 0; row < buckets.length; row++) {
      int task;
      if (numbers != null && !ends.isNull(row)) {
        task = dealt(series[row], numbers.longAt(row));
      } else if (ends instanceof BytesVector texts && !ends.isNull(row)) {
        task = dealt(series[row], texts.data(), texts.offsets()[row], texts.offsets()[row + 1]);
      } else {
        task = scaled(hashes[row]);
      }
      buckets[row] = (task << bits) | ((int) hashes[row] & ((1 << bits) - 1));
    }
    return buckets;
  }

  private int dealt(long series, byte[] text, int from, int to) {
    long number = 0;
    int end = to;
    for (long unit = 1; end > from && to - end < DIGITS && isDigit(text[end - 1]); unit *= 10) {
      number += unit * (text[--end] - '0');
    }
    long stem = series + 1;
    for (int i = from; i < end; i++) {
      stem = stem * 257 + text[i];
    }
    return dealt(stem, number);
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  /** Each round starts at a task of its own, so numbers with gaps fare no worse than by a hash. */
  private int dealt(long series, long number) {
    long round = Math.floorDiv(number, tasks);
    int task = (int) (number - round * tasks) + scaled(Vector.mix(series * ODD, round));
    return task < tasks ? task : task - tasks;
  }

  private int scaled(long hash) {
    return (int) (((hash >>> 32) * tasks) >>> 32);
  }

  /** MurmurHash3 of one int with the seed 42, which is SQL's {@code hash}. */
  private static int murmur(int value) {
    int hash = 42 ^ (Integer.rotateLeft(value * 0xcc9e2d51, 15) * 0x1b873593);
    hash = (Integer.rotateLeft(hash, 13) * 5 + 0xe6546b64) ^ Integer.BYTES;
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }
}
