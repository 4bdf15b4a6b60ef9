package dev.kindling.internal.polyglot;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.ChunkedVector;
import dev.kindling.internal.vector.StructVector;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Frames as Arrow streams. Small parts travel as one table, which the worker cuts. */
final class ArrowCodec implements Codec {
  private final OutputStream out;

  ArrowCodec(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(StructVector table) throws IOException {
    StructVector plain = (StructVector) Retyping.forArrow(table);
    ArrowWriter writer = new ArrowWriter(plain.schema(), out::write, false);
    // A large part lies in batches of this size, which then need no joining.
    int step = plain.size() > 16 * Job.BATCH_ROWS ? Job.BATCH_ROWS : plain.size();
    for (int from = 0; from < plain.size(); from += step) {
      writer.write(plain.slice(from, Math.min(plain.size(), from + step)));
    }
    writer.finish();
  }

  @Override
  public void writeParts(List<List<StructVector>> parts, List<StructVector> keys)
      throws IOException {
    for (int side = 0; side < parts.get(0).size(); side++) {
      List<StructVector> tables = new ArrayList<>();
      for (List<StructVector> part : parts) {
        tables.add(part.get(side));
      }
      writeJoined(tables);
    }
    if (keys.get(0).schema().size() > 0) {
      writeJoined(new ArrayList<>(keys));
    }
  }

  private void writeJoined(List<StructVector> tables) throws IOException {
    Schema schema = tables.get(0).schema();
    tables.removeIf(table -> table.size() == 0);
    write(ChunkedVector.join(schema, tables));
  }

  @Override
  public StructVector read(InputStream in, Wanted wanted) {
    ArrowReader reader = ArrowReader.of(in);
    return reader.next();
  }

  @Override
  public boolean mayReturnAs(DataType sent, DataType returned) {
    // NumPy has each of Spark's plain numbers, so a change among them is the function's own.
    return !(sent instanceof Simple && sent.isNumeric());
  }
}
