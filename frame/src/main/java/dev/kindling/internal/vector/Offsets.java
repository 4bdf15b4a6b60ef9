package dev.kindling.internal.vector;

import java.util.Arrays;

/** The growing offsets of a builder of variable-length values. */
final class Offsets {
  private int[] ends;
  private int count;

  Offsets(int capacity) {
    ends = new int[capacity + 1];
  }

  int last() {
    return ends[count];
  }

  /** Adds a value of the given length. */
  void add(int length) {
    reserve(1);
    ends[count + 1] = VectorBuilder.checkedSize((long) ends[count] + length);
    count++;
  }

  /** Adds values of the lengths that part of another array of offsets gives. */
  void addRange(int[] source, int from, int to) {
    reserve(to - from);
    VectorBuilder.checkedSize((long) last() + source[to] - source[from]);
    int shift = last() - source[from];
    for (int i = from + 1; i <= to; i++) {
      ends[++count] = source[i] + shift;
    }
  }

  int[] build() {
    if (ends.length != count + 1) {
      ends = Arrays.copyOf(ends, count + 1);
    }
    return ends;
  }

  private void reserve(int more) {
    if (more >= ends.length - count) {
      ends = Arrays.copyOf(ends, VectorBuilder.grown(ends.length, count + 1L + more));
    }
  }
}
