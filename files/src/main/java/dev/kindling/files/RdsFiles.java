package dev.kindling.files;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.rds.RFrameReader;
import dev.kindling.internal.rds.RValue;
import dev.kindling.internal.rds.RdsReader;
import dev.kindling.internal.util.ByteSource;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads the data frame of an rds file. */
final class RdsFiles {
  /** The name that tibble's rownames_to_column gives. */
  private static final String ROW_NAMES = "rowname";

  private RdsFiles() {}

  static BatchSource open(ByteSource bytes, Consumer<String> notes) throws IOException {
    RValue object;
    try (InputStream in = bytes.open()) {
      // The other half of the heap is for the frame that is made of it.
      object = RdsReader.read(in, Runtime.getRuntime().maxMemory() / 2);
      // Reading on to the end makes the decompressor check its checksum.
      int unused = in.read();
    }
    StructVector rows = RFrameReader.frame(object);
    RValue names = object.attribute("row.names");
    if (names.kind() == RValue.Kind.STRING && names.length() > 0) {
      rows = withRowNames(rows, names.texts());
    } else if (names.data() instanceof int[] numbers && !onlyCount(numbers)) {
      notes.accept(
          "The row names are numbers, and are left out. To keep them, make them a column in R.");
    }
    return BatchSource.of(rows.schema(), List.of(rows).iterator());
  }

  /** R stores the names 1 to n as they are, or as NA and n. */
  private static boolean onlyCount(int[] names) {
    return IntStream.range(0, names.length).allMatch(i -> names[i] == i + 1)
        || names[0] == Integer.MIN_VALUE;
  }

  /** Row names that are text are data, as the cars of mtcars are. Numbers only count rows. */
  private static StructVector withRowNames(StructVector rows, List<String> names) {
    String name = ROW_NAMES;
    while (rows.schema().has(name)) {
      name = "_" + name;
    }
    VectorBuilder text = VectorBuilder.of(Simple.STRING, names.size());
    names.forEach(text::add);
    List<Field> fields = new ArrayList<>(List.of(new Field(name, Simple.STRING)));
    fields.addAll(rows.schema().fields());
    Vector[] columns = new Vector[fields.size()];
    Arrays.setAll(columns, i -> i == 0 ? text.build() : rows.child(i - 1));
    return StructVector.of(Schema.of(fields), rows.size(), columns);
  }
}
