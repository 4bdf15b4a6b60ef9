package dev.kindling.internal.polyglot;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** The conversions that undo what a value lost in a language that has no type for it. */
final class Retyping {
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,37})(\\.\\d{1,38})?");

  private Retyping() {}

  /** Python has no variants and no intervals of months: they go as JSON and as numbers. */
  static Vector forArrow(Vector values) {
    if (!Types.contains(
        values.type(), type -> type == Simple.VARIANT || type == Simple.YEAR_MONTH_INTERVAL)) {
      return values;
    }
    Vector flat = values.flat();
    if (flat instanceof StructVector struct) {
      Vector[] children = new Vector[struct.schema().size()];
      Arrays.setAll(children, i -> forArrow(struct.child(i)));
      return struct(struct, struct.schema().names(), children);
    }
    if (flat instanceof ListVector list) {
      return list(list, forArrow(list.child()));
    }
    return flat instanceof FixedVector months
        ? new FixedVector(Simple.INT, flat.size(), flat.nulls(), months.array())
        : VectorBuilder.convert(flat, Simple.STRING);
  }

  /**
   * The values as near to a type as these conversions bring them. What is left is for {@link
   * VectorBuilder#convert}, or for its error.
   */
  static Vector toward(Vector values, DataType type, Language language) {
    if (values.type().equals(type)) {
      return values;
    }
    if (values instanceof StructVector struct && type instanceof DataType.Struct wanted) {
      List<String> names =
          ResultFitter.matchNames(struct.schema().names(), wanted.schema().names());
      Vector[] children = new Vector[names.size()];
      Arrays.setAll(
          children,
          i ->
              wanted.schema().has(names.get(i))
                  ? toward(struct.child(i), wanted.schema().field(names.get(i)).type(), language)
                  : struct.child(i));
      return struct(struct, names, children);
    }
    if (values instanceof ListVector list && type.getClass() == list.type().getClass()) {
      return list(list, toward(list.child(), ListVector.childType(type), language));
    }
    Vector known = language == Language.PYTHON && !isFloating(type) ? nanAsNull(values) : values;
    if (type == Simple.YEAR_MONTH_INTERVAL && known.type().isNumeric()) {
      FixedVector months = (FixedVector) VectorBuilder.convert(known, Simple.INT);
      return new FixedVector(type, months.size(), months.nulls(), months.array());
    }
    boolean exact = type == Simple.LONG || type instanceof DataType.Decimal;
    return language == Language.R && exact && known.type() == Simple.STRING
        ? parsed(known, type)
        : known;
  }

  private static boolean isFloating(DataType type) {
    return type == Simple.DOUBLE || type == Simple.FLOAT;
  }

  /** In a column that cannot hold NaN, that is how pandas spells a missing value. */
  private static Vector nanAsNull(Vector values) {
    if (!isFloating(values.type())) {
      return values;
    }
    FixedVector numbers = (FixedVector) values;
    BitSet nulls = new BitSet();
    for (int row = 0; row < numbers.size(); row++) {
      nulls.set(row, numbers.isNull(row) || Double.isNaN(numbers.doubleAt(row)));
    }
    return new FixedVector(numbers.type(), numbers.size(), nulls, numbers.array());
  }

  /** Numbers that R got as text lose their class in functions such as ifelse() and c(). */
  private static Vector parsed(Vector text, DataType type) {
    VectorBuilder numbers = VectorBuilder.of(type, text.size());
    for (Object value : text.asList(0, text.size())) {
      numbers.add(
          value instanceof String digits && PLAIN_NUMBER.matcher(digits).matches()
              ? new BigDecimal(digits)
              : value);
    }
    return numbers.build();
  }

  static StructVector struct(StructVector like, List<String> names, Vector[] children) {
    Field[] fields = new Field[children.length];
    Arrays.setAll(fields, i -> new Field(names.get(i), children[i].type()));
    return new StructVector(
        new DataType.Struct(Schema.of(fields)), like.size(), like.nulls(), children);
  }

  private static Vector list(ListVector like, Vector child) {
    DataType type =
        like.type() instanceof DataType.MapOf && child instanceof StructVector entries
            ? new DataType.MapOf(entries.child(0).type(), entries.child(1).type())
            : new DataType.ArrayOf(child.type());
    return new ListVector(type, like.size(), like.nulls(), like.offsets(), child);
  }
}
