package dev.kindling.internal.rds;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.rds.RValue.Kind;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import dev.kindling.internal.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes frames of R's data frames. A value that no column holds is a {@link ConversionException}
 * that names its column.
 *
 * <p>A wanted type only settles what R leaves open, such as whether a named list is a map or a
 * struct. The caller converts the column to it.
 */
public final class RFrameReader {
  private RFrameReader() {}

  /** The columns of a data frame, each in the type that is nearest to R's. */
  public static StructVector frame(RValue dataFrame) {
    return frame(dataFrame, name -> null);
  }

  public static StructVector frame(RValue dataFrame, Function<String, @Nullable DataType> wanted) {
    if (!isDataFrame(dataFrame)) {
      throw new ConversionException("the R data is " + dataFrame.describe() + ", not a data frame");
    }
    List<String> names = names(dataFrame);
    int rows = rowCount(dataFrame);
    Vector[] columns = new Vector[names.size()];
    for (int i = 0; i < columns.length; i++) {
      try {
        columns[i] = column(dataFrame.items().get(i), wanted.apply(names.get(i)));
        if (columns[i].size() != rows) {
          throw new ConversionException(
              "it has " + columns[i].size() + " values for " + rows + " rows");
        }
      } catch (ConversionException e) {
        throw e.inColumn(names.get(i));
      }
    }
    return struct(names, columns, rows, null);
  }

  private static boolean isDataFrame(RValue value) {
    return value.kind() == Kind.LIST && value.inherits("data.frame");
  }

  private static int rowCount(RValue dataFrame) {
    RValue names = dataFrame.attribute("row.names");
    return names.data() instanceof int[] compact
            && compact.length == 2
            && compact[0] == Format.NA_INTEGER
        ? Math.abs(Math.max(compact[1], -Integer.MAX_VALUE))
        : names.length();
  }

  private static List<String> names(RValue value) {
    List<String> names = value.names();
    if (names.size() != value.length()) {
      throw new ConversionException(value.describe() + " has no names");
    }
    return names;
  }

  private static StructVector struct(
      List<String> names, Vector[] children, int size, @Nullable BitSet nulls) {
    Field[] fields = new Field[children.length];
    Arrays.setAll(fields, i -> new Field(names.get(i), children[i].type()));
    return new StructVector(new DataType.Struct(Schema.of(fields)), size, nulls, children);
  }

  private static @Nullable DataType fieldType(@Nullable DataType wanted, String name) {
    return wanted instanceof DataType.Struct struct && struct.schema().has(name)
        ? struct.schema().field(name).type()
        : null;
  }

  private static Vector column(RValue value, @Nullable DataType wanted) {
    if (isDataFrame(value)) {
      return frame(value, name -> fieldType(wanted, name));
    }
    if (value.isAtomic()) {
      if (value.attribute("dim").data() instanceof int[] dim && dim.length > 1) {
        return matrix(value, dim, wanted);
      }
      return Atomics.column(value, wanted);
    }
    if (value.data() instanceof byte[] raw) {
      int[] numbers = new int[raw.length];
      Arrays.setAll(numbers, i -> Byte.toUnsignedInt(raw[i]));
      return Atomics.column(new RValue(Kind.INTEGER, numbers, Map.of()), null);
    }
    if (value.kind() == Kind.NULL || isPlainList(value)) {
      return cells(value.items(), wanted, false);
    }
    throw noType(value);
  }

  /** A list of values, as opposed to an object that is made of a list, such as a fitted model. */
  private static boolean isPlainList(RValue value) {
    List<String> classes = value.attribute("class").texts();
    return value.kind() == Kind.LIST
        && (classes.isEmpty()
            || classes.contains("list")
            || classes.equals(List.of("AsIs"))
            || classes.contains("blob"));
  }

  private static ConversionException noType(RValue value) {
    return new ConversionException(
        "Spark has no type for "
            + value.describe()
            + (value.inherits("POSIXlt")
                ? ". Convert it with as.POSIXct()"
                : ". To keep it as binary, use I(list(serialize(value, NULL)))"));
  }

  /** Each row of a matrix is an array. One of a single column, as scale() gives, is a vector. */
  private static Vector matrix(RValue value, int[] dim, @Nullable DataType wanted) {
    if (dim.length != 2 || dim[0] < 0 || dim[1] < 1 || (long) dim[0] * dim[1] != value.length()) {
      throw new ConversionException(
          "Spark has no type for an array of the shape " + Arrays.toString(dim));
    }
    if (dim[1] == 1 && !(wanted instanceof DataType.ArrayOf)) {
      return Atomics.column(value, wanted);
    }
    int[] byRow = new int[value.length()];
    Arrays.setAll(byRow, i -> i / dim[1] + i % dim[1] * dim[0]);
    int[] offsets = new int[dim[0] + 1];
    Arrays.setAll(offsets, i -> i * dim[1]);
    Vector elements = Atomics.column(value, elementType(wanted)).take(byRow);
    return new ListVector(new DataType.ArrayOf(elements.type()), dim[0], null, offsets, elements);
  }

  private static @Nullable DataType elementType(@Nullable DataType wanted) {
    return wanted instanceof DataType.ArrayOf array ? array.element() : null;
  }

  /**
   * A column of which each R object is one value.
   *
   * @param singles whether vectors of length one are single values, unless an array is wanted
   */
  private static Vector cells(List<RValue> cells, @Nullable DataType wanted, boolean singles) {
    List<RValue> present = cells.stream().filter(cell -> !isMissing(cell)).toList();
    if (present.isEmpty() && !(wanted instanceof DataType.ArrayOf)) {
      return Atomics.nulls(cells.size());
    }
    if (!present.isEmpty() && present.stream().allMatch(cell -> cell.kind() == Kind.RAW)) {
      VectorBuilder binary = VectorBuilder.of(Simple.BINARY, cells.size());
      cells.forEach(cell -> binary.add(isMissing(cell) ? null : cell.data()));
      return binary.build();
    }
    boolean named = present.stream().allMatch(cell -> cell.names().size() == cell.length());
    if (wanted instanceof DataType.MapOf map && named) {
      return maps(cells, map.key(), map.value());
    }
    boolean records = present.stream().allMatch(cell -> isPlainList(cell) && cell.length() > 0);
    if (named
        && (wanted instanceof DataType.Struct
            || (records && !(wanted instanceof DataType.ArrayOf)))) {
      return structs(cells, wanted);
    }
    if ((wanted == null ? singles : !(wanted instanceof DataType.ArrayOf))
        && present.stream().allMatch(cell -> cell.isAtomic() && cell.length() == 1)) {
      return Vectors.concat(
          cells.stream()
              .map(cell -> isMissing(cell) ? Atomics.nulls(1) : Atomics.column(cell, wanted))
              .toList());
    }
    if (wanted == null
        && present.stream().allMatch(RFrameReader::hasKeys)
        && present.stream().anyMatch(cell -> cell.length() > 0)) {
      return maps(cells, null, null);
    }
    return arrays(cells, elementType(wanted));
  }

  private static boolean hasKeys(RValue cell) {
    return cell.isAtomic() && Set.copyOf(cell.names()).size() == cell.length();
  }

  private static boolean isMissing(RValue cell) {
    return cell.kind() == Kind.NULL
        || (cell.kind() == Kind.LOGICAL
            && cell.attributes().isEmpty()
            && cell.length() == 1
            && ((int[]) cell.data())[0] == Format.NA_INTEGER);
  }

  private static Vector arrays(List<RValue> cells, @Nullable DataType element) {
    List<@Nullable Vector> rows = new ArrayList<>();
    for (RValue cell : cells) {
      rows.add(cell.kind() == Kind.NULL ? null : elements(cell, element));
    }
    return Vectors.lists(rows);
  }

  private static Vector elements(RValue cell, @Nullable DataType element) {
    return isPlainList(cell) ? cells(cell.items(), element, true) : column(cell, element);
  }

  /** A map is a named vector or list, or a data frame of keys and values. */
  private static Vector maps(List<RValue> cells, @Nullable DataType key, @Nullable DataType value) {
    List<@Nullable Vector> rows = new ArrayList<>();
    for (RValue cell : cells) {
      if (isMissing(cell)) {
        rows.add(null);
        continue;
      }
      boolean table = isDataFrame(cell);
      if (table && cell.length() != 2) {
        throw new ConversionException("a data frame that is a map needs two columns: key, value");
      }
      Vector keys = column(table ? cell.items().get(0) : cell.attribute("names"), key);
      Vector values = elements(table ? cell.items().get(1) : cell, value);
      if (keys.size() != values.size()) {
        throw new ConversionException(
            "a map has " + keys.size() + " keys for " + values.size() + " values");
      }
      rows.add(struct(List.of("key", "value"), new Vector[] {keys, values}, keys.size(), null));
    }
    return Vectors.maps(rows);
  }

  private static Vector structs(List<RValue> cells, @Nullable DataType wanted) {
    Set<String> names = new LinkedHashSet<>();
    BitSet nulls = new BitSet();
    for (int row = 0; row < cells.size(); row++) {
      List<String> own = cells.get(row).names();
      if (Set.copyOf(own).size() < own.size()) {
        throw new ConversionException("a struct has two fields of one name, among " + own);
      }
      names.addAll(own);
      nulls.set(row, isMissing(cells.get(row)));
    }
    List<Vector> children = new ArrayList<>();
    for (String name : names) {
      try {
        List<RValue> values = cells.stream().map(cell -> field(cell, name)).toList();
        children.add(cells(values, fieldType(wanted, name), true));
      } catch (ConversionException e) {
        throw e.inColumn(name);
      }
    }
    return struct(List.copyOf(names), children.toArray(Vector[]::new), cells.size(), nulls);
  }

  private static RValue field(RValue struct, String name) {
    int position = struct.names().indexOf(name);
    if (position < 0) {
      return RValue.NULL;
    }
    if (struct.kind() != Kind.LIST) {
      throw new ConversionException("a struct is a named list, not a vector. Use as.list()");
    }
    if (!isPlainList(struct) && !isDataFrame(struct)) {
      throw noType(struct);
    }
    return struct.items().get(position);
  }
}
