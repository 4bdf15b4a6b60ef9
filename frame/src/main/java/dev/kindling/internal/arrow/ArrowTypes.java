package dev.kindling.internal.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.Layout;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** Between Arrow's schemas and ours. */
final class ArrowTypes {
  private static final String VARIANT_MARK = "variant";

  private ArrowTypes() {}

  static Schema read(org.apache.arrow.flatbuf.Schema schema) {
    return fields(schema.fieldsLength(), schema::fields, 0);
  }

  private static Schema fields(
      int count, IntFunction<org.apache.arrow.flatbuf.Field> fields, int depth) {
    return Schema.of(
        IntStream.range(0, count)
            .mapToObj(fields)
            .map(field -> new Field(Objects.toString(field.name(), ""), type(field, depth)))
            .toList());
  }

  static DataType type(org.apache.arrow.flatbuf.Field field, int depth) {
    if (depth > DataType.MAX_DEPTH) {
      throw new IllegalArgumentException("types nest at most " + DataType.MAX_DEPTH + " deep");
    }
    Widening widening = Widening.of(field);
    if (widening != null) {
      return widening.type();
    }
    return switch (field.typeType()) {
      case Type.Null -> Simple.NULL;
      case Type.Bool -> Simple.BOOLEAN;
      case Type.Int -> integer((Int) field.type(new Int()));
      case Type.FloatingPoint ->
          ((FloatingPoint) field.type(new FloatingPoint())).precision() == Precision.SINGLE
              ? Simple.FLOAT
              : Simple.DOUBLE;
      case Type.Decimal -> {
        Decimal decimal = (Decimal) field.type(new Decimal());
        yield Widening.decimalType(decimal.precision(), decimal.scale());
      }
      case Type.Utf8, Type.LargeUtf8, Type.Utf8View -> Simple.STRING;
      case Type.Binary, Type.LargeBinary, Type.BinaryView -> Simple.BINARY;
      case Type.Date -> Simple.DATE;
      case Type.Time -> Simple.TIME;
      case Type.Timestamp ->
          Objects.requireNonNullElse(((Timestamp) field.type(new Timestamp())).timezone(), "")
                  .isEmpty()
              ? Simple.TIMESTAMP_NTZ
              : Simple.TIMESTAMP;
      case Type.Duration -> Simple.DAY_TIME_INTERVAL;
      case Type.Interval -> Simple.YEAR_MONTH_INTERVAL;
      case Type.List, Type.LargeList, Type.FixedSizeList ->
          new DataType.ArrayOf(type(field.children(0), depth + 1));
      case Type.Map ->
          new DataType.MapOf(
              type(field.children(0).children(0), depth + 1),
              type(field.children(0).children(1), depth + 1));
      case Type.Struct_ ->
          isVariant(field)
              ? Simple.VARIANT
              : new DataType.Struct(fields(field.childrenLength(), field::children, depth + 1));
      default -> new DataType.Unsupported("Arrow's " + Type.name(field.typeType()));
    };
  }

  private static DataType integer(Int type) {
    return switch (type.bitWidth()) {
      case 8 -> Simple.BYTE;
      case 16 -> Simple.SHORT;
      case 32 -> Simple.INT;
      default -> Simple.LONG;
    };
  }

  /** Spark writes a variant as a struct of value and metadata, and marks the second. */
  private static boolean isVariant(org.apache.arrow.flatbuf.Field field) {
    return field.childrenLength() == 2
        && field.children(1).customMetadataLength() > 0
        && VARIANT_MARK.equals(field.children(1).customMetadata(0).key());
  }

  /** Nanoseconds in one count of a time, timestamp or duration; 0 for any other type. */
  static long nanosPerCount(org.apache.arrow.flatbuf.Field field) {
    int unit =
        switch (field.typeType()) {
          case Type.Time -> ((Time) field.type(new Time())).unit();
          case Type.Timestamp -> ((Timestamp) field.type(new Timestamp())).unit();
          case Type.Duration -> ((Duration) field.type(new Duration())).unit();
          default -> -1;
        };
    return unit < 0 ? 0 : Math.round(Math.pow(1000, TimeUnit.NANOSECOND - unit));
  }

  static int write(Schema schema, FlatBufferBuilder out) {
    int fields = org.apache.arrow.flatbuf.Schema.createFieldsVector(out, children(schema, out));
    return org.apache.arrow.flatbuf.Schema.createSchema(out, (short) 0, fields, 0, 0);
  }

  private static int[] children(Schema schema, FlatBufferBuilder out) {
    return schema.fields().stream()
        .mapToInt(field -> field(field.name(), field.type(), true, out))
        .toArray();
  }

  private static int field(String name, DataType type, boolean nullable, FlatBufferBuilder out) {
    if (type instanceof DataType.Struct struct) {
      return field(
          name, nullable, Type.Struct_, empty(out), children(struct.schema(), out), 0, out);
    }
    if (type instanceof DataType.ArrayOf array) {
      return field(
          name,
          nullable,
          Type.List,
          empty(out),
          new int[] {field("element", array.element(), true, out)},
          0,
          out);
    }
    if (type instanceof DataType.MapOf map) {
      int[] pair = {field("key", map.key(), false, out), field("value", map.value(), true, out)};
      int entries = field("entries", false, Type.Struct_, empty(out), pair, 0, out);
      return field(name, nullable, Type.Map, empty(out), new int[] {entries}, 0, out);
    }
    if (type == Simple.VARIANT) {
      int mark =
          KeyValue.createKeyValue(out, out.createString(VARIANT_MARK), out.createString("true"));
      int marks = org.apache.arrow.flatbuf.Field.createCustomMetadataVector(out, new int[] {mark});
      int[] parts = {
        field("value", Simple.BINARY, false, out),
        field("metadata", false, Type.Binary, empty(out), new int[0], marks, out)
      };
      return field(name, nullable, Type.Struct_, empty(out), parts, 0, out);
    }
    Leaf leaf =
        type instanceof DataType.Decimal decimal
            ? new Leaf(
                Type.Decimal, Decimal.createDecimal(out, decimal.precision(), decimal.scale(), 128))
            : leaf((Simple) type, out);
    return field(name, nullable, leaf.kind(), leaf.table(), new int[0], 0, out);
  }

  private record Leaf(byte kind, int table) {}

  private static Leaf leaf(Simple type, FlatBufferBuilder out) {
    return switch (type) {
      case NULL -> new Leaf(Type.Null, empty(out));
      case BOOLEAN -> new Leaf(Type.Bool, empty(out));
      case BYTE, SHORT, INT, LONG ->
          new Leaf(
              Type.Int,
              Int.createInt(out, 8 * Objects.requireNonNull(Layout.of(type)).width(), true));
      case FLOAT ->
          new Leaf(Type.FloatingPoint, FloatingPoint.createFloatingPoint(out, Precision.SINGLE));
      case DOUBLE ->
          new Leaf(Type.FloatingPoint, FloatingPoint.createFloatingPoint(out, Precision.DOUBLE));
      case STRING -> new Leaf(Type.Utf8, empty(out));
      case BINARY, VARIANT -> new Leaf(Type.Binary, empty(out));
      case DATE -> new Leaf(Type.Date, Date.createDate(out, DateUnit.DAY));
      case TIMESTAMP ->
          new Leaf(
              Type.Timestamp,
              Timestamp.createTimestamp(out, TimeUnit.MICROSECOND, out.createString("UTC")));
      case TIMESTAMP_NTZ ->
          new Leaf(Type.Timestamp, Timestamp.createTimestamp(out, TimeUnit.MICROSECOND, 0));
      case YEAR_MONTH_INTERVAL ->
          new Leaf(Type.Interval, Interval.createInterval(out, IntervalUnit.YEAR_MONTH));
      case DAY_TIME_INTERVAL ->
          new Leaf(Type.Duration, Duration.createDuration(out, TimeUnit.MICROSECOND));
      case TIME -> new Leaf(Type.Time, Time.createTime(out, TimeUnit.NANOSECOND, 64));
    };
  }

  private static int field(
      String name,
      boolean nullable,
      byte kind,
      int table,
      int[] children,
      int marks,
      FlatBufferBuilder out) {
    int nameAt = out.createString(name);
    int childrenAt = org.apache.arrow.flatbuf.Field.createChildrenVector(out, children);
    return org.apache.arrow.flatbuf.Field.createField(
        out, nameAt, nullable, kind, table, 0, childrenAt, marks);
  }

  private static int empty(FlatBufferBuilder out) {
    out.startTable(0);
    return out.endTable();
  }
}
