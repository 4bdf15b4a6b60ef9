package dev.kindling.internal.rds;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes frames as R's data frames. Not thread-safe. */
public final class RFrameWriter {
  /** A column that lies in batches is read in slices of their usual size, which are not copied. */
  private static final int SLICE = 8192;

  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final int CLASSED = Format.IS_OBJECT | Format.HAS_ATTRIBUTES;

  private final RdsOutput out;

  /** Big-endian is the format of files. Little-endian is faster, for an R on this machine. */
  public RFrameWriter(OutputStream out, ByteOrder order) {
    this.out = new RdsOutput(out, order);
  }

  /** Throws a {@link ConversionException} that names the column, if R cannot hold a value. */
  public static void check(StructVector frame) {
    for (int i = 0; i < frame.schema().size(); i++) {
      String name = frame.schema().field(i).name();
      try {
        if (name.indexOf(0) >= 0) {
          throw new ConversionException("R's names cannot hold the character U+0000");
        }
        checkValues(frame.child(i));
      } catch (ConversionException e) {
        throw e.inColumn(name);
      }
    }
  }

  private static void checkValues(Vector values) {
    if (!values.type().isNumeric()) {
      for (int from = 0; from < values.size(); from += SLICE) {
        checkSlice(slice(values, from));
      }
    }
  }

  private static void checkSlice(Vector values) {
    DataType type = values.type();
    if (values instanceof StructVector struct) {
      check(struct);
    } else if (values instanceof ListVector list) {
      checkValues(list.child());
    } else if (values instanceof BytesVector text && type == Simple.STRING) {
      for (int i = text.offsets()[0]; i < text.offsets()[text.size()]; i++) {
        if (text.data()[i] == 0) {
          throw new ConversionException("R's text cannot hold the character U+0000");
        }
      }
    } else if (values instanceof FixedVector times && Seconds.measures(type)) {
      for (int row = 0; row < times.size(); row++) {
        long count = times.longAt(row);
        if (!times.isNull(row) && Seconds.toCount(Seconds.of(count, type), type) != count) {
          throw ConversionException.doesNotFit(
              Objects.requireNonNull(times.get(row)), "R's seconds, which are doubles");
        }
      }
    }
  }

  /** Writes one serialized object. The frame must have passed {@link #check}. */
  public void write(StructVector frame) throws IOException {
    out.header();
    dataFrame(frame);
    out.drain();
  }

  /** Writes one serialized list of data frames. Each must have passed {@link #check}. */
  public void writeList(List<StructVector> frames) throws IOException {
    out.header();
    out.begin(Format.VECSXP, frames.size());
    for (StructVector frame : frames) {
      dataFrame(frame);
    }
    out.drain();
  }

  private void dataFrame(StructVector frame) throws IOException {
    out.begin(Format.VECSXP | CLASSED, frame.schema().size());
    for (int i = 0; i < frame.schema().size(); i++) {
      column(frame.child(i), frame.schema().field(i).name(), null);
    }
    out.attribute("names", frame.schema().names());
    out.attribute("class", List.of("data.frame"));
    out.attribute("row.names");
    out.begin(Format.INTSXP, frame.size() == 0 ? 0 : 2);
    if (frame.size() > 0) {
      out.putInt(Format.NA_INTEGER);
      out.putInt(-frame.size());
    }
    out.putNull();
  }

  private void column(Vector values, String name, @Nullable Vector names) throws IOException {
    int storage = storage(values);
    boolean exact = storage == Format.STRSXP && values.type().isNumeric();
    List<String> classes =
        exact ? List.of(Format.EXACT_NUMBER, "character") : classes(values.type());
    int flags = classes.isEmpty() ? (names == null ? 0 : Format.HAS_ATTRIBUTES) : CLASSED;
    out.begin(storage | flags, values.size());
    for (int from = 0; from < values.size(); from += SLICE) {
      elements(slice(values, from), storage, name);
    }
    if (names != null) {
      out.attribute("names");
      column(names, name, null);
    }
    if (exact) {
      out.attribute("column", List.of(name));
    } else if (classes.contains("POSIXct")) {
      out.attribute("tzone", List.of("UTC"));
    } else if (classes.contains("difftime")) {
      out.attribute("units", List.of("secs"));
    }
    if (!classes.isEmpty()) {
      out.attribute("class", classes);
    }
    if (flags != 0) {
      out.putNull();
    }
  }

  private static Vector slice(Vector values, int from) {
    return values.slice(from, Math.min(values.size(), from + SLICE)).flat();
  }

  /** The type of R vector that holds all these values exactly. */
  private static int storage(Vector values) {
    if (values.type() instanceof DataType.Decimal) {
      return any(values, RFrameWriter::hasLongDecimal) ? Format.STRSXP : Format.REALSXP;
    }
    if (!(values.type() instanceof Simple simple)) {
      return Format.VECSXP;
    }
    return switch (simple) {
      case NULL, BOOLEAN -> Format.LGLSXP;
      case BYTE, SHORT -> Format.INTSXP;
      case INT, YEAR_MONTH_INTERVAL ->
          any(values, part -> exceeds(part, Integer.MAX_VALUE)) ? Format.REALSXP : Format.INTSXP;
      case LONG ->
          any(values, part -> exceeds(part, EXACT_IN_DOUBLE)) ? Format.STRSXP : Format.REALSXP;
      case STRING, VARIANT -> Format.STRSXP;
      case BINARY -> Format.VECSXP;
      default -> Format.REALSXP;
    };
  }

  private static boolean any(Vector values, Predicate<FixedVector> test) {
    for (int from = 0; from < values.size(); from += SLICE) {
      if (test.test((FixedVector) slice(values, from))) {
        return true;
      }
    }
    return false;
  }

  private static boolean exceeds(FixedVector values, long bound) {
    for (int row = 0; row < values.size(); row++) {
      long value = values.longAt(row);
      if ((value > bound || value < -bound) && !values.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasLongDecimal(FixedVector values) {
    for (int row = 0; row < values.size(); row++) {
      if (values.get(row) instanceof BigDecimal number
          && BigDecimal.valueOf(number.doubleValue()).compareTo(number) != 0) {
        return true;
      }
    }
    return false;
  }

  private static List<String> classes(DataType type) {
    if (!(type instanceof Simple simple)) {
      return List.of();
    }
    return switch (simple) {
      case DATE -> List.of("Date");
      case TIMESTAMP, TIMESTAMP_NTZ -> List.of("POSIXct", "POSIXt");
      case DAY_TIME_INTERVAL -> List.of("difftime");
      case TIME -> List.of("hms", "difftime");
      default -> List.of();
    };
  }

  private void elements(Vector values, int storage, String name) throws IOException {
    if (storage == Format.REALSXP) {
      doubles((FixedVector) values);
      return;
    }
    for (int row = 0; row < values.size(); row++) {
      if (storage == Format.VECSXP) {
        cell(values, row, name);
      } else if (storage != Format.STRSXP) {
        out.putInt(
            values.isNull(row) ? Format.NA_INTEGER : (int) ((FixedVector) values).longAt(row));
      } else if (values.isNull(row)) {
        out.putMissingString();
      } else if (values instanceof BytesVector text && text.type() == Simple.STRING) {
        out.putString(text.data(), text.offsets()[row], text.offsets()[row + 1]);
      } else {
        Object value = values.get(row);
        out.putString(
            value instanceof BigDecimal number
                ? number.stripTrailingZeros().toPlainString()
                : String.valueOf(value));
      }
    }
  }

  private void doubles(FixedVector values) throws IOException {
    if (values.array() instanceof double[] plain && values.nulls() == null && !holdsNa(plain)) {
      out.putDoubles(plain);
      return;
    }
    if (values.type() == Simple.LONG && values.nulls() == null) {
      out.putAsDoubles((long[]) values.array());
      return;
    }
    boolean seconds = Seconds.measures(values.type());
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        out.putMissingDouble();
      } else {
        double value =
            seconds ? Seconds.of(values.longAt(row), values.type()) : values.doubleAt(row);
        out.putDouble(Double.isNaN(value) ? Double.NaN : value);
      }
    }
  }

  /** A NaN that happens to have the bits of R's NA must not become one. */
  private static boolean holdsNa(double[] values) {
    for (double value : values) {
      if (Format.isNa(value)) {
        return true;
      }
    }
    return false;
  }

  /** One value on its own, as an element of a list. */
  private void cell(Vector values, int row, String name) throws IOException {
    boolean inList = values.type() == Simple.BINARY || values instanceof ListVector;
    if (values.isNull(row) && (inList || values instanceof StructVector)) {
      out.putNull();
    } else if (values instanceof StructVector struct) {
      out.begin(Format.VECSXP | Format.HAS_ATTRIBUTES, struct.schema().size());
      for (int i = 0; i < struct.schema().size(); i++) {
        cell(struct.child(i), row, name);
      }
      out.attribute("names", struct.schema().names());
      out.putNull();
    } else if (values instanceof ListVector list) {
      Vector elements = list.child().slice(list.offsets()[row], list.offsets()[row + 1]);
      if (!(list.type() instanceof DataType.MapOf map)) {
        column(elements, name, null);
      } else if (map.key() == Simple.STRING) {
        column(((StructVector) elements).child(1), name, ((StructVector) elements).child(0));
      } else {
        dataFrame((StructVector) elements);
      }
    } else if (inList) {
      BytesVector bytes = (BytesVector) values;
      out.begin(Format.RAWSXP, bytes.offsets()[row + 1] - bytes.offsets()[row]);
      out.putBytes(bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
    } else {
      column(values.slice(row, row + 1), name, null);
    }
  }
}
