package dev.kindling.internal.session;

import dev.kindling.ConnectionException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.wire.WireTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The batches of a running query, none of them empty. Closing it early cancels the query. */
public final class Result extends Lookahead<StructVector> implements AutoCloseable {
  /** The largest batch whose buffer is kept for the next. */
  private static final int KEPT_BYTES = 8 << 20;

  private final Transport.Responses responses;
  private Iterator<StructVector> decoded = Collections.emptyIterator();
  private @Nullable Schema schema;
  private volatile @Nullable ByteBuffer joined;
  private long rows;

  public Result(Transport.Responses responses) {
    this.responses = responses;
  }

  /** All rows, after which this is closed. */
  public Frame collect() {
    try {
      return Frames.wrap(Collector.gather(this));
    } finally {
      close();
    }
  }

  /** The columns, which are known once the first batch or the end has come. */
  public Schema schema() {
    if (schema == null) {
      peek();
    }
    return Objects.requireNonNull(schema, "the server sent no schema");
  }

  @Override
  protected @Nullable StructVector advance() {
    boolean more = false;
    try {
      StructVector batch = nextBatch();
      more = batch != null;
      return batch;
    } catch (IllegalArgumentException e) {
      throw new QueryException("collect: " + e.getMessage(), null, null, Map.of(), null, e);
    } finally {
      if (!more) {
        close();
      }
    }
  }

  private @Nullable StructVector nextBatch() {
    while (true) {
      while (decoded.hasNext()) {
        StructVector batch = decoded.next();
        if (batch.size() > 0) {
          return batch;
        }
      }
      ExecutePlanResponse response = nextChunk();
      if (response == null) {
        return null;
      }
      ExecutePlanResponse.ArrowBatch first = response.getArrowBatch();
      if (first.hasStartOffset() && first.getStartOffset() != rows) {
        throw damaged(
            "a batch begins at row " + first.getStartOffset() + ", after " + rows + " rows");
      }
      rows += first.getRowCount();
      boolean whole = first.getNumChunksInBatch() <= 1 && first.getChunkIndex() == 0;
      ArrowReader reader =
          ArrowReader.of(
              whole ? first.getData().asReadOnlyByteBuffer() : joinChunks(response), schema);
      schema = reader.schema();
      List<StructVector> batches = reader.stream().toList();
      // Vectors are copies.
      responses.recycle(response);
      if (batches.stream().mapToLong(StructVector::size).sum() != first.getRowCount()) {
        throw damaged("a batch lacks some of its " + first.getRowCount() + " rows");
      }
      decoded = batches.iterator();
    }
  }

  /** The bytes are good until the next call. */
  private ByteBuffer joinChunks(ExecutePlanResponse first) {
    List<ExecutePlanResponse> chunks = new ArrayList<>();
    long count = Math.max(1, first.getArrowBatch().getNumChunksInBatch());
    long size = 0;
    for (long index = 0; index < count; index++) {
      ExecutePlanResponse chunk = index == 0 ? first : nextChunk();
      if (chunk == null || chunk.getArrowBatch().getChunkIndex() != index) {
        throw damaged("piece " + (index + 1) + " of " + count + " of a batch is missing");
      }
      chunks.add(chunk);
      size += chunk.getArrowBatch().getData().size();
    }
    ByteBuffer bytes = joined;
    if (size > KEPT_BYTES) {
      bytes = ByteBuffer.allocate(Math.toIntExact(size));
    } else if (bytes == null || bytes.capacity() < size) {
      bytes = ByteBuffer.allocate((int) (size + size / 8));
      joined = bytes;
    }
    bytes.clear();
    for (ExecutePlanResponse chunk : chunks) {
      chunk.getArrowBatch().getData().copyTo(bytes);
      responses.recycle(chunk);
    }
    return bytes.flip();
  }

  private @Nullable ExecutePlanResponse nextChunk() {
    for (var response = responses.next(); response != null; response = responses.next()) {
      if (response.hasSchema()) {
        schema = WireTypes.schema(response.getSchema());
        ArrowReader.requireSupported(schema);
      }
      if (response.hasArrowBatch()) {
        return response;
      }
    }
    return null;
  }

  private static ConnectionException damaged(String problem) {
    return new ConnectionException(
        ConnectionException.Reason.NETWORK,
        "The result arrived damaged: " + problem + ". Run the query again.");
  }

  @Override
  public void close() {
    joined = null;
    responses.close();
  }
}
