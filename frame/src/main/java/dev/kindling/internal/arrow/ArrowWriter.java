package dev.kindling.internal.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** Writes batches as an Arrow IPC stream or file. */
public final class ArrowWriter {
  private static final long BATCH_BYTES = 64 << 20;

  /** Takes the bytes. It may keep an array: none is used again. */
  public interface Sink {
    void put(byte[] bytes) throws IOException;
  }

  private record Written(long offset, int headerLength, long bodyLength) {}

  private final Schema schema;
  private final Sink sink;
  private final boolean file;
  private final List<Written> batches = new ArrayList<>();
  private long position;

  /** Starts a stream or, with the footer that allows seeking, a file. */
  public ArrowWriter(Schema schema, Sink sink, boolean file) throws IOException {
    this.schema = schema;
    this.sink = sink;
    this.file = file;
    if (file) {
      put(fileMagic());
    }
    FlatBufferBuilder out = new FlatBufferBuilder();
    putHeader(out, MessageHeader.Schema, ArrowTypes.write(schema, out), 0);
  }

  public static void writeAll(Schema schema, Iterable<Frame> frames, OutputStream out, boolean file)
      throws IOException {
    ArrowWriter writer = new ArrowWriter(schema, out::write, file);
    for (Frame frame : frames) {
      writer.write(Frames.unwrap(frame));
      out.flush();
    }
    writer.finish();
    out.flush();
  }

  static byte[] fileMagic() {
    return "ARROW1\0\0".getBytes(UTF_8);
  }

  /** The rows in pieces of at most the given size, unless a single row is larger. */
  public static Lookahead<StructVector> split(StructVector rows, long maxBytes) {
    return new Lookahead<>() {
      private int from;

      @Override
      protected @Nullable StructVector advance() {
        int count = rows.size() - from;
        while (count > 1 && rows.byteSize(from, from + count) > maxBytes) {
          count = (int) Math.max(1, count * maxBytes / rows.byteSize(from, from + count));
        }
        from += count;
        return count == 0 ? null : rows.slice(from - count, from);
      }
    };
  }

  /** Writes rows as one batch for each 64 MiB. */
  public void write(StructVector rows) throws IOException {
    for (var pieces = split(rows, BATCH_BYTES); pieces.hasNext(); ) {
      writeBatch(pieces.next());
    }
  }

  public void writeBatch(StructVector rows) throws IOException {
    BatchEncoder batch = new BatchEncoder(rows);
    byte[] body = batch.body();
    FlatBufferBuilder out = new FlatBufferBuilder();
    long start = position;
    putHeader(out, MessageHeader.RecordBatch, batch.header(out), body.length);
    if (file) {
      batches.add(new Written(start, (int) (position - start), body.length));
    }
    put(body);
  }

  public void finish() throws IOException {
    put(littleEndian(8).putInt(-1).array());
    if (file) {
      FlatBufferBuilder out = new FlatBufferBuilder();
      int schemaAt = ArrowTypes.write(schema, out);
      Footer.startDictionariesVector(out, 0);
      int dictionariesAt = out.endVector();
      Footer.startRecordBatchesVector(out, batches.size());
      for (int i = batches.size() - 1; i >= 0; i--) {
        var batch = batches.get(i);
        Block.createBlock(out, batch.offset(), batch.headerLength(), batch.bodyLength());
      }
      out.finish(
          Footer.createFooter(
              out, MetadataVersion.V5, schemaAt, dictionariesAt, out.endVector(), 0));
      byte[] footer = out.sizedByteArray();
      put(
          littleEndian(footer.length + 10)
              .put(footer)
              .putInt(footer.length)
              .put(fileMagic(), 0, 6)
              .array());
    }
  }

  private void putHeader(FlatBufferBuilder out, byte kind, int header, long bodyLength)
      throws IOException {
    out.finish(Message.createMessage(out, MetadataVersion.V5, kind, header, bodyLength, 0));
    byte[] message = out.sizedByteArray();
    int padded = (message.length + 7) & ~7;
    put(littleEndian(8 + padded).putInt(-1).putInt(padded).put(message).array());
  }

  private void put(byte[] bytes) throws IOException {
    sink.put(bytes);
    position += bytes.length;
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
