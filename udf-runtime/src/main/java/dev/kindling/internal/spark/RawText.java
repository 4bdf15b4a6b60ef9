package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Text passes between Spark and a job as bytes. Spark's strings may hold any bytes, and its way to
 * a Java string turns those that are not UTF-8 into U+FFFD, which would change values and merge
 * groups.
 */
public final class RawText {
  private RawText() {}

  /** The columns with binary in place of every string. */
  public static Schema asBinary(Schema schema) {
    return Schema.of(
        schema.fields().stream()
            .map(field -> new Field(field.name(), asBinary(field.type())))
            .toList());
  }

  /**
   * The columns as a job gives them to Spark. If they are to be cast back they have plain names,
   * since Spark cannot tell apart those that differ only in case.
   */
  public static Schema returned(Schema output) {
    Schema binary = asBinary(output);
    return binary.equals(output)
        ? output
        : Schema.of(
            IntStream.range(0, binary.size())
                .mapToObj(i -> new Field(FlatRows.accessor(i), binary.field(i).type()))
                .toList());
  }

  private static DataType asBinary(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(asBinary(struct.schema()));
    }
    if (type instanceof DataType.ArrayOf array) {
      return new DataType.ArrayOf(asBinary(array.element()));
    }
    if (type instanceof DataType.MapOf map) {
      return new DataType.MapOf(asBinary(map.key()), asBinary(map.value()));
    }
    return type == DataType.Simple.STRING ? DataType.Simple.BINARY : type;
  }

  /** A value, and for a string its bytes. */
  static @Nullable Object get(Vector values, int row) {
    if (values instanceof BytesVector text
        && text.type() == DataType.Simple.STRING
        && !text.isNull(row)) {
      return Arrays.copyOfRange(text.data(), text.offsets()[row], text.offsets()[row + 1]);
    }
    return values.get(row);
  }
}
