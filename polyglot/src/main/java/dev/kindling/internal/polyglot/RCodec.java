package dev.kindling.internal.polyglot;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.rds.RFrameReader;
import dev.kindling.internal.rds.RFrameWriter;
import dev.kindling.internal.rds.RValue;
import dev.kindling.internal.rds.RdsReader;
import dev.kindling.internal.vector.StructVector;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Frames as R's own serialized data frames. Those of some parts travel as one list. */
final class RCodec implements Codec {
  private final RFrameWriter writer;

  RCodec(OutputStream out) {
    writer = new RFrameWriter(out, ByteOrder.nativeOrder());
  }

  @Override
  public void write(StructVector table) throws IOException {
    writer.write(table);
  }

  @Override
  public void writeParts(List<List<StructVector>> parts, List<StructVector> keys)
      throws IOException {
    List<StructVector> tables = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      tables.addAll(parts.get(i));
      if (keys.get(i).schema().size() > 0) {
        tables.add(keys.get(i));
      }
    }
    writer.writeList(tables);
  }

  @Override
  public StructVector read(InputStream in, Wanted wanted) throws IOException {
    RValue table = RdsReader.read(in, Runtime.getRuntime().maxMemory());
    List<String> names = table.names();
    return RFrameReader.frame(table, name -> wanted.of(names, name));
  }

  @Override
  public boolean mayReturnAs(DataType sent, DataType returned) {
    if (sent == Simple.BYTE || sent == Simple.SHORT) {
      return returned == Simple.INT;
    }
    return sent != Simple.DOUBLE && (returned != Simple.INT || !sent.isNumeric());
  }
}
