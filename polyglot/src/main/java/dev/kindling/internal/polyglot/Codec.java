package dev.kindling.internal.polyglot;

import dev.kindling.frame.DataType;
import dev.kindling.internal.rds.RFrameWriter;
import dev.kindling.internal.vector.StructVector;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How frames travel to and from the workers of one language. */
interface Codec {
  static Codec of(Language language, OutputStream out) {
    return language == Language.R ? new RCodec(out) : new ArrowCodec(out);
  }

  /**
   * Throws a {@link ConversionException} that names the column, if a value cannot be sent. Arrow
   * carries any, and the Python worker refuses for itself.
   */
  static void check(Language language, StructVector table) {
    if (language == Language.R) {
      RFrameWriter.check(table);
    }
  }

  void write(StructVector table) throws IOException;

  /**
   * Writes the rows of some parts, and their keys if these have columns.
   *
   * @param parts for each part its one or two tables
   */
  void writeParts(List<List<StructVector>> parts, List<StructVector> keys) throws IOException;

  /** Reads a result. The wanted types only settle what the language leaves open. */
  StructVector read(InputStream in, Wanted wanted) throws IOException;

  /** Whether a column of one type may come back in another with its values untouched. */
  boolean mayReturnAs(DataType sent, DataType returned);

  /** The type that is wanted of a returned column, if any is. */
  interface Wanted {
    @Nullable DataType of(List<String> names, String name);
  }
}
