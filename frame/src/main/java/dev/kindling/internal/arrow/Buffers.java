package dev.kindling.internal.arrow;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/** Hands out the nodes and the unpacked buffers of one record batch, in order. */
final class Buffers {
  private static final long NOT_COMPRESSED = -1;

  private final RecordBatch batch;
  private final ByteBuffer body;
  private final Decompressor decompressor;
  private int nextNode;
  private int nextBuffer;
  private int nextView;

  Buffers(RecordBatch batch, ByteBuffer body, Decompressor decompressor) {
    this.batch = batch;
    this.body = body;
    this.decompressor = decompressor;
  }

  int rowCount() {
    return Math.toIntExact(batch.length());
  }

  FieldNode node() {
    return batch.nodes(Objects.checkIndex(nextNode++, batch.nodesLength()));
  }

  /** How many buffers of bytes the next column of views has. */
  long viewBufferCount() {
    return batch.variadicBufferCounts(
        Objects.checkIndex(nextView++, batch.variadicBufferCountsLength()));
  }

  ByteBuffer next() {
    Buffer buffer = batch.buffers(Objects.checkIndex(nextBuffer++, batch.buffersLength()));
    ByteBuffer stored =
        body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()))
            .order(ByteOrder.LITTLE_ENDIAN);
    boolean isPacked = batch.compression() != null && stored.hasRemaining();
    return isPacked ? unpack(stored).order(ByteOrder.LITTLE_ENDIAN) : stored;
  }

  /** Checked before anything is allocated, so that a false length cannot exhaust the heap. */
  ByteBuffer holding(long bytes) {
    ByteBuffer buffer = next();
    Objects.checkFromToIndex(0, bytes, buffer.remaining());
    return buffer;
  }

  private ByteBuffer unpack(ByteBuffer stored) {
    long length = stored.getLong();
    if (length == NOT_COMPRESSED || length == 0) {
      return stored.slice();
    }
    byte[] packed = new byte[stored.remaining()];
    stored.get(packed);
    Decompressor.Codec codec =
        batch.compression().codec() == CompressionType.ZSTD
            ? Decompressor.Codec.ZSTD
            : Decompressor.Codec.LZ4_FRAME;
    try (InputStream in = decompressor.open(codec, new ByteArrayInputStream(packed))) {
      return ByteBuffer.wrap(in.readNBytes((int) Objects.checkIndex(length, Integer.MAX_VALUE)));
    } catch (IOException e) {
      throw new IllegalArgumentException("the Arrow data is damaged: " + e.getMessage(), e);
    }
  }
}
