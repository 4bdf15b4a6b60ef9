package dev.kindling.internal.arrow;

import dev.kindling.frame.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/** Walks the fields of an Arrow schema. */
public final class ArrowFields {
  private static final int MAX_FIELDS = 100_000;

  /**
   * What Arrow knows of a column and Parquet does not.
   *
   * @param nanosPerCount the unit of a duration; 0 for any other type
   */
  public record Leaf(long nanosPerCount, boolean isMonths) {}

  private ArrowFields() {}

  /**
   * Every field, each before its children. Fields may share children, so their number is checked.
   */
  static List<Field> all(Schema schema) {
    List<Field> all = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      add(schema.fields(i), 0, all);
    }
    return all;
  }

  private static void add(Field field, int depth, List<Field> all) {
    // A map takes two levels here, and one in its type.
    if (depth > 2 * DataType.MAX_DEPTH + 1) {
      throw new IllegalArgumentException("types nest at most " + DataType.MAX_DEPTH + " deep");
    }
    if (all.size() == MAX_FIELDS) {
      throw new IllegalArgumentException("Arrow data may have at most " + MAX_FIELDS + " fields");
    }
    all.add(field);
    for (int i = 0; i < field.childrenLength(); i++) {
      add(field.children(i), depth + 1, all);
    }
  }

  /** The fields without children, in order, of the schema that a Parquet file keeps for Arrow. */
  public static List<Leaf> leaves(byte[] schemaMessage) {
    List<Leaf> leaves = new ArrayList<>();
    ArrowReader reader =
        ArrowReader.of(ByteBuffer.wrap(schemaMessage), dev.kindling.frame.Schema.of());
    for (Field field : all(reader.arrowSchema())) {
      if (field.childrenLength() == 0) {
        leaves.add(
            new Leaf(
                field.typeType() == Type.Duration ? ArrowTypes.nanosPerCount(field) : 0,
                field.typeType() == Type.Interval));
      }
    }
    return leaves;
  }
}
