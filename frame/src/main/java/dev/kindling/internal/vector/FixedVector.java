package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values of a fixed width in one primitive array. Dates and times are counts from the epoch. */
public final class FixedVector extends Vector {
  private static final long serialVersionUID = 1;

  private final Layout layout;
  private final Object array;

  public FixedVector(DataType type, int size, @Nullable BitSet nulls, Object array) {
    this(type, Objects.requireNonNull(Layout.of(type)), size, nulls, array);
  }

  FixedVector(DataType type, Layout layout, int size, @Nullable BitSet nulls, Object array) {
    super(type, size, nulls);
    this.layout = layout;
    this.array = array;
  }

  public Layout layout() {
    return layout;
  }

  /** The array, of exactly {@link #size} values. */
  public Object array() {
    return array;
  }

  /** The stored number of a type that is held as an integer. */
  public long longAt(int row) {
    return switch (layout) {
      case LONG -> ((long[]) array)[row];
      case INT -> ((int[]) array)[row];
      case SHORT -> ((short[]) array)[row];
      case BYTE -> ((byte[]) array)[row];
      default -> throw new IllegalStateException(type() + " is not held as an integer");
    };
  }

  /** The nearest double to a value of a numeric type. */
  public double doubleAt(int row) {
    return switch (layout) {
      case DOUBLE -> ((double[]) array)[row];
      case FLOAT -> ((float[]) array)[row];
      case DECIMAL -> decimalAt(row).doubleValue();
      default -> (double) longAt(row);
    };
  }

  private BigDecimal decimalAt(int row) {
    long low = ((long[]) array)[2 * row];
    long high = ((long[]) array)[2 * row + 1];
    int scale = ((DataType.Decimal) type()).scale();
    return high == low >> 63
        ? BigDecimal.valueOf(low, scale)
        : new BigDecimal(
            new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()), scale);
  }

  @Override
  Object value(int row) {
    if (layout == Layout.DECIMAL) {
      return decimalAt(row);
    }
    Simple simple = (Simple) type();
    return switch (simple) {
      case DOUBLE -> ((double[]) array)[row];
      case LONG -> ((long[]) array)[row];
      case INT -> ((int[]) array)[row];
      case FLOAT -> ((float[]) array)[row];
      case SHORT -> ((short[]) array)[row];
      case BYTE -> ((byte[]) array)[row];
      case BOOLEAN -> longAt(row) != 0;
      default -> Times.toValue(longAt(row), simple);
    };
  }

  @Override
  boolean sameValue(int row, Vector other, int otherRow) {
    FixedVector that = (FixedVector) other;
    return layout == Layout.DECIMAL
        ? Arrays.equals(
            (long[]) array,
            2 * row,
            2 * row + 2,
            (long[]) that.array,
            2 * otherRow,
            2 * otherRow + 2)
        : valueHash(row) == that.valueHash(otherRow);
  }

  /** But for decimals this is the value itself, with one NaN and one zero. */
  @Override
  long valueHash(int row) {
    return switch (layout) {
      case DOUBLE, FLOAT -> Double.doubleToLongBits(doubleAt(row) + 0.0);
      case DECIMAL -> mix(((long[]) array)[2 * row], ((long[]) array)[2 * row + 1]);
      default -> longAt(row);
    };
  }

  @Override
  public Vector take(int[] rows) {
    return new FixedVector(type(), layout, rows.length, nullsAt(rows), layout.gather(array, rows));
  }

  @Override
  public Vector slice(int from, int to) {
    if (from == 0 && to == size()) {
      return this;
    }
    Object part = layout.allocate(to - from);
    layout.copy(array, from, part, 0, to - from);
    BitSet nulls = nulls();
    return new FixedVector(
        type(), layout, to - from, nulls == null ? null : nulls.get(from, to), part);
  }

  @Override
  public long byteSize(int from, int to) {
    return (long) (to - from) * layout.width();
  }
}
