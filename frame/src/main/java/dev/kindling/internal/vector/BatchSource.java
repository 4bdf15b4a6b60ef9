package dev.kindling.internal.vector;

import dev.kindling.frame.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file, a batch at a time. Bad content is an {@link IllegalArgumentException}. */
public interface BatchSource extends Closeable {
  Schema schema();

  /** The next rows, or null at the end. */
  @Nullable StructVector next() throws IOException;

  /** All rows that are left. */
  default StructVector drain() throws IOException {
    List<StructVector> parts = new ArrayList<>();
    for (StructVector part = next(); part != null; part = next()) {
      parts.add(part);
    }
    return StructVector.drain(schema(), parts);
  }

  /** These rows, whose closing also closes something else. */
  default BatchSource andClose(Closeable other) {
    BatchSource rows = this;
    return new BatchSource() {
      @Override
      public Schema schema() {
        return rows.schema();
      }

      @Override
      public @Nullable StructVector next() throws IOException {
        return rows.next();
      }

      @Override
      public void close() throws IOException {
        try (other) {
          rows.close();
        }
      }
    };
  }

  static BatchSource of(Schema schema, Iterator<StructVector> batches) {
    return new BatchSource() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public @Nullable StructVector next() throws IOException {
        try {
          return batches.hasNext() ? batches.next() : null;
        } catch (UncheckedIOException e) {
          throw e.getCause();
        }
      }

      @Override
      public void close() {}
    };
  }

  /** Whether a reader should hand over the rows that it has gathered: about 4 MiB of them. */
  static boolean isFull(StructBuilder rows) {
    return rows.size() % 16 == 0 && (rows.size() >= 1 << 16 || rows.byteSize() >= 4 << 20);
  }
}
