package dev.kindling.frame;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.vector.Primitives;
import dev.kindling.internal.vector.Utf8;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A name and values of one type, kept in primitive arrays. Immutable: arrays are copied on the way
 * in and out.
 *
 * <p>The primitive accessors throw {@link IllegalStateException} on a null.
 */
public final class Column implements Serializable {
  private static final long serialVersionUID = 1;

  private final String name;
  private final Vector vector;

  Column(String name, Vector vector) {
    this.name = Objects.requireNonNull(name, "name");
    this.vector = vector;
  }

  /** A column of doubles. */
  public static Column ofDoubles(String name, double... values) {
    return new Column(name, new FixedVector(Simple.DOUBLE, values.length, null, values.clone()));
  }

  /** A column of floats. */
  public static Column ofFloats(String name, float... values) {
    return new Column(name, new FixedVector(Simple.FLOAT, values.length, null, values.clone()));
  }

  /** A column of longs. */
  public static Column ofLongs(String name, long... values) {
    return new Column(name, new FixedVector(Simple.LONG, values.length, null, values.clone()));
  }

  /** A column of ints. */
  public static Column ofInts(String name, int... values) {
    return new Column(name, new FixedVector(Simple.INT, values.length, null, values.clone()));
  }

  /** A column of booleans. */
  public static Column ofBooleans(String name, boolean... values) {
    byte[] flags = new byte[values.length];
    for (int i = 0; i < flags.length; i++) {
      flags[i] = values[i] ? (byte) 1 : (byte) 0;
    }
    return new Column(name, new FixedVector(Simple.BOOLEAN, flags.length, null, flags));
  }

  /** A column of strings, which may be null. */
  public static Column ofStrings(String name, @Nullable String... values) {
    return of(name, Simple.STRING, Arrays.asList(values));
  }

  /** A column whose type follows from the classes of its values, which may be null. */
  public static Column of(String name, List<?> values) {
    DataType type;
    try {
      type = Inference.typeOfAll(values);
    } catch (ConversionException e) {
      throw e.inColumn(name);
    }
    return of(name, type, values);
  }

  /** A column of a type given as Spark DDL; see {@link #of(String, DataType, List)}. */
  public static Column of(String name, String type, List<?> values) {
    return of(name, DataType.parse(type), values);
  }

  /**
   * A column of the given type. Values may be null, and convert only without loss.
   *
   * @throws IllegalArgumentException if a value does not fit the type
   */
  public static Column of(String name, DataType type, List<?> values) {
    try {
      VectorBuilder builder = VectorBuilder.of(type, values.size());
      for (Object value : values) {
        builder.add(value);
      }
      return new Column(name, builder.build());
    } catch (ConversionException e) {
      throw e.inColumn(name);
    }
  }

  /** The column's name. */
  public String name() {
    return name;
  }

  /** The type of the values. */
  public DataType type() {
    return vector.type();
  }

  /** The number of values. */
  public int size() {
    return vector.size();
  }

  /** The same values under another name. */
  public Column as(String newName) {
    return new Column(newName, vector);
  }

  /** The value in a row, of the class that the {@link DataType} names, or null. */
  public @Nullable Object get(int row) {
    return vector.get(Objects.checkIndex(row, size()));
  }

  /** Whether the value in a row is null. */
  public boolean isNull(int row) {
    return vector.isNull(Objects.checkIndex(row, size()));
  }

  /** The number of nulls. */
  public int nullCount() {
    return vector.nullCount();
  }

  /** A value of a numeric column, as the nearest double. */
  public double getDouble(int row) {
    return Primitives.getDouble(name, vector, Objects.checkIndex(row, size()));
  }

  /** A value of a numeric column, which must be a whole number. */
  public long getLong(int row) {
    return Primitives.getLong(name, vector, Objects.checkIndex(row, size()));
  }

  /** Whether all text in a row's value is UTF-8. If not, {@link #get} has U+FFFD in its place. */
  public boolean isValidUtf8(int row) {
    return Utf8.isValid(vector, Objects.checkIndex(row, size()));
  }

  /** The stored bytes of a string or binary value, or null. Spark's strings need not be UTF-8. */
  public byte @Nullable [] getBytes(int row) {
    if (type() != Simple.STRING && type() != Simple.BINARY) {
      throw new IllegalArgumentException(
          "`" + name + "` holds " + type() + ", which is neither a string nor binary.");
    }
    return isNull(row) ? null : ((BytesVector) vector.slice(row, row + 1).flat()).bytesAt(0);
  }

  /** All values of a numeric column, as the nearest doubles. */
  public double[] doubles() {
    return Primitives.doubles(name, vector);
  }

  /** All values of a numeric column, as the nearest doubles, with {@code ifNull} for each null. */
  public double[] doubles(double ifNull) {
    return Primitives.doubles(name, vector, ifNull);
  }

  /** All values of a column of strings, nulls included. */
  public @Nullable String[] strings() {
    if (type() != Simple.STRING && type() != Simple.NULL) {
      throw new IllegalArgumentException(
          "`" + name + "` holds " + type() + ", which is not a string. Cast it, or use values().");
    }
    return values().toArray(String[]::new);
  }

  /** All values of a numeric column, which must be whole numbers. */
  public long[] longs() {
    return Primitives.longs(name, vector);
  }

  /** A read-only view of the values, nulls included. */
  public List<@Nullable Object> values() {
    return vector.asList(0, size());
  }

  Vector vector() {
    return vector;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that && Frame.of(this).equals(Frame.of(that));
  }

  @Override
  public int hashCode() {
    return Frame.of(this).hashCode();
  }

  @Override
  public String toString() {
    return Frame.of(this).toString();
  }
}
