package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.math.BigInteger;

/** Builds a {@link FixedVector}. */
public final class FixedBuilder extends VectorBuilder {
  private final Layout layout;
  private Object array;
  private int capacity;

  FixedBuilder(DataType type, Layout layout, int capacity) {
    super(type);
    this.layout = layout;
    this.array = layout.allocate(capacity);
    this.capacity = capacity;
  }

  /** Adds a number, or for a date or time its count from the epoch. */
  public void addLong(long value) {
    if (layout == Layout.LONG && size < capacity) {
      ((long[]) array)[size++] = value;
    } else {
      convertLong(value);
    }
  }

  public void addDouble(double value) {
    if (layout == Layout.DOUBLE && size < capacity) {
      ((double[]) array)[size++] = value;
    } else {
      convertDouble(value);
    }
  }

  // These two are apart so that the common case above is small enough to be inlined.
  private void convertLong(long value) {
    reserve(1);
    long stored = value;
    switch (layout) {
      case LONG -> ((long[]) array)[size++] = value;
      case INT -> stored = ((int[]) array)[size++] = (int) value;
      case SHORT -> stored = ((short[]) array)[size++] = (short) value;
      case BYTE -> stored = ((byte[]) array)[size++] = (byte) value;
      case FLOAT, DOUBLE -> addDouble(Numbers.toDouble(value, type));
      case DECIMAL -> addValue(value);
    }
    if (stored != value) {
      throw ConversionException.doesNotFit(value, type);
    }
  }

  private void convertDouble(double value) {
    reserve(1);
    if (layout == Layout.DOUBLE) {
      ((double[]) array)[size++] = value;
    } else if (layout != Layout.FLOAT) {
      addLong(Numbers.toLong(value, type));
    } else if ((float) value == value || Double.isNaN(value)) {
      ((float[]) array)[size++] = (float) value;
    } else {
      throw ConversionException.doesNotFit(value, type);
    }
  }

  @Override
  void addValue(Object value) {
    if (value instanceof Number number && type.isNumeric()) {
      switch (layout) {
        case FLOAT, DOUBLE -> addDouble(Numbers.toDouble(number, type));
        case DECIMAL -> addDigits(Numbers.unscaled(number, (DataType.Decimal) type));
        default -> addLong(Numbers.toLong(number, type));
      }
    } else if (value instanceof Boolean flag && type == Simple.BOOLEAN) {
      addLong(flag ? 1 : 0);
    } else {
      addLong(Times.toCount(value, type));
    }
  }

  private void addDigits(BigInteger digits) {
    reserve(1);
    ((long[]) array)[2 * size] = digits.longValue();
    ((long[]) array)[2 * size + 1] = digits.shiftRight(64).longValue();
    size++;
  }

  @Override
  void addPlaceholder() {
    reserve(1);
    size++;
  }

  @Override
  void copyRange(Vector source, int from, int to) {
    reserve(to - from);
    layout.copy(((FixedVector) source).array(), from, array, size, to - from);
    size += to - from;
  }

  Layout layout() {
    return layout;
  }

  /**
   * Adds rows that the caller fills, and gives the array, which stays the same up to the capacity.
   */
  public Object extend(int count) {
    reserve(count);
    size += count;
    return array;
  }

  private void reserve(int more) {
    if (more > capacity - size) {
      resize(grown(capacity, (long) size + more));
    }
  }

  private void resize(int newCapacity) {
    Object resized = layout.allocate(newCapacity);
    layout.copy(array, 0, resized, 0, size);
    array = resized;
    capacity = newCapacity;
  }

  @Override
  public Vector build() {
    if (size != capacity) {
      resize(size);
    }
    return new FixedVector(type, layout, size, nulls(), array);
  }

  @Override
  public long byteSize() {
    return (long) size * layout.width();
  }
}
