package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Joins vectors whose types may differ, as those do that another language made one by one. */
public final class Vectors {
  private Vectors() {}

  /** The pieces end to end, in a type that holds them all. */
  public static Vector concat(List<Vector> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    List<Vector> telling =
        pieces.stream().filter(piece -> piece.nullCount() < piece.size()).toList();
    DataType type = commonType(telling.isEmpty() ? pieces.stream().limit(1).toList() : telling);
    VectorBuilder joined = VectorBuilder.of(type, 0);
    for (Vector piece : pieces) {
      joined.addRange(VectorBuilder.convert(piece, type), 0, piece.size());
    }
    return joined.build();
  }

  private static DataType commonType(List<Vector> pieces) {
    if (pieces.isEmpty()) {
      return Simple.NULL;
    }
    DataType first = pieces.get(0).type();
    if (pieces.stream().allMatch(piece -> piece.type().equals(first))) {
      return first;
    }
    if (first instanceof DataType.Struct struct
        && pieces.stream().allMatch(piece -> hasFields(piece, struct.schema()))) {
      List<Field> fields = new ArrayList<>();
      for (Field field : struct.schema().fields()) {
        int position = fields.size();
        try {
          Vector all =
              concat(pieces.stream().map(piece -> ((StructVector) piece).child(position)).toList());
          fields.add(new Field(field.name(), all.type()));
        } catch (ConversionException e) {
          throw e.inColumn(field.name());
        }
      }
      return new DataType.Struct(Schema.of(fields));
    }
    if (pieces.stream()
        .allMatch(
            piece -> piece instanceof ListVector && piece.type().getClass() == first.getClass())) {
      Vector children = concat(pieces.stream().map(piece -> ((ListVector) piece).child()).toList());
      return first instanceof DataType.MapOf
          ? mapType(children)
          : new DataType.ArrayOf(children.type());
    }
    List<@Nullable Object> values = new ArrayList<>();
    pieces.forEach(piece -> values.addAll(piece.asList(0, piece.size())));
    DataType type = Inference.typeOfAll(values);
    // A long that no double holds may stand beside whole doubles.
    boolean hasLongs = pieces.stream().anyMatch(piece -> piece.type() == Simple.LONG);
    if (type == Simple.DOUBLE && hasLongs && values.stream().allMatch(Vectors::isWhole)) {
      return Simple.LONG;
    }
    if (type instanceof DataType.Decimal decimal) {
      int scale = decimal.scale();
      for (Object value : values) {
        if (value instanceof Number number) {
          scale = Math.max(scale, Numbers.toDecimal(number).stripTrailingZeros().scale());
        }
      }
      return new DataType.Decimal(38, Math.min(38, scale));
    }
    return type;
  }

  private static boolean isWhole(@Nullable Object value) {
    return !(value instanceof Number number) || number.doubleValue() % 1 == 0;
  }

  private static boolean hasFields(Vector piece, Schema schema) {
    return piece instanceof StructVector struct && struct.schema().names().equals(schema.names());
  }

  private static DataType mapType(Vector entries) {
    return entries.type() instanceof DataType.Struct pair
        ? new DataType.MapOf(pair.schema().field(0).type(), pair.schema().field(1).type())
        : new DataType.MapOf(Simple.STRING, Simple.NULL);
  }

  /** A column of arrays, from the elements of each. */
  public static ListVector lists(List<@Nullable Vector> rows) {
    int[] offsets = new int[rows.size() + 1];
    BitSet nulls = new BitSet();
    for (int i = 0; i < rows.size(); i++) {
      Vector row = rows.get(i);
      nulls.set(i, row == null);
      offsets[i + 1] =
          VectorBuilder.checkedSize((long) offsets[i] + (row == null ? 0 : row.size()));
    }
    Vector child = concat(rows.stream().filter(Objects::nonNull).toList());
    return new ListVector(new DataType.ArrayOf(child.type()), rows.size(), nulls, offsets, child);
  }

  /** A column of maps, from the structs of key and value of each. */
  public static Vector maps(List<@Nullable Vector> rows) {
    for (Vector row : rows) {
      if (row != null) {
        requireKeys(((StructVector) row).child(0));
      }
    }
    ListVector lists = lists(rows);
    DataType type = mapType(lists.child());
    Vector entries = VectorBuilder.convert(lists.child(), ListVector.childType(type));
    return new ListVector(type, lists.size(), lists.nulls(), lists.offsets(), entries);
  }

  private static void requireKeys(Vector keys) {
    Map<Long, Integer> seen = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Integer earlier = seen.put(keys.keyHash(i), i);
      if (keys.isNull(i) || (earlier != null && keys.sameKey(i, keys, earlier))) {
        throw new ConversionException("a map's keys must differ, and none may be null");
      }
    }
  }
}
