package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link BytesVector}. */
public final class BytesBuilder extends VectorBuilder {
  private final Offsets offsets;
  private byte[] data = {};

  BytesBuilder(DataType type, int capacity) {
    super(type);
    offsets = new Offsets(capacity);
  }

  public void addBytes(byte[] value) {
    append(value, 0, value.length);
    offsets.add(value.length);
    size++;
  }

  /** Adds bytes that nobody will change, with no copy if they are the first. */
  public void addOwned(byte[] value) {
    if (size > 0) {
      addBytes(value);
      return;
    }
    data = value;
    offsets.add(value.length);
    size++;
  }

  @Override
  void addValue(Object value) {
    if (type == Simple.STRING && value instanceof CharSequence text) {
      addBytes(utf8(text.toString()));
    } else if (type == Simple.STRING && value instanceof Enum<?> constant) {
      addBytes(utf8(constant.name()));
    } else if (type == Simple.BINARY && value instanceof byte[] bytes) {
      addBytes(bytes);
    } else {
      throw ConversionException.doesNotFit(value, type);
    }
  }

  /** Java would write half a surrogate pair as a question mark. */
  private static byte[] utf8(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        throw new ConversionException(
            "a string holds half a surrogate pair, which UTF-8 cannot store");
      }
    }
    return text.getBytes(StandardCharsets.UTF_8);
  }

  @Override
  void addPlaceholder() {
    offsets.add(0);
    size++;
  }

  @Override
  void copyRange(Vector source, int from, int to) {
    BytesVector bytes = (BytesVector) source;
    addRun(bytes.offsets(), from, to, bytes.data(), bytes.offsets()[from]);
  }

  /** Adds the values that part of some offsets marks out, whose bytes begin at {@code start}. */
  void addRun(int[] ends, int from, int to, byte[] bytes, int start) {
    append(bytes, start, ends[to] - ends[from]);
    offsets.addRange(ends, from, to);
    size += to - from;
  }

  private void append(byte[] source, int from, int length) {
    if (length > data.length - offsets.last()) {
      data = Arrays.copyOf(data, grown(data.length, (long) offsets.last() + length));
    }
    System.arraycopy(source, from, data, offsets.last(), length);
  }

  @Override
  void reserveFor(List<Vector> parts) {
    long total = parts.stream().mapToLong(part -> part.byteSize() - 4L * part.size()).sum();
    data = Arrays.copyOf(data, checkedSize(offsets.last() + total));
  }

  @Override
  public Vector build() {
    if (data.length != offsets.last()) {
      data = Arrays.copyOf(data, offsets.last());
    }
    return new BytesVector(type, size, nulls(), offsets.build(), data);
  }

  @Override
  public long byteSize() {
    return 4L * size + offsets.last();
  }
}
