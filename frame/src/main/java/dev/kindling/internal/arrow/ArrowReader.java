package dev.kindling.internal.arrow;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the batches of an Arrow IPC stream or file. Bad input is an {@link
 * IllegalArgumentException}.
 */
public final class ArrowReader extends Lookahead<StructVector> {
  /** Gives the next bytes: as many as asked for, or fewer at the end. */
  private interface Input {
    ByteBuffer take(int count) throws IOException;
  }

  private final Input input;
  private final org.apache.arrow.flatbuf.Schema arrowSchema;
  private final Schema schema;
  private boolean needsEndMark;

  private ArrowReader(Input input, @Nullable Schema known) {
    this.input = input;
    this.arrowSchema =
        guarded(
            () -> {
              Message first = nextMessage();
              if (first == null || first.headerType() != MessageHeader.Schema) {
                throw new IllegalArgumentException(
                    "this is not Arrow IPC data: it does not begin with a schema");
              }
              return (org.apache.arrow.flatbuf.Schema)
                  first.header(new org.apache.arrow.flatbuf.Schema());
            });
    if (arrowSchema.endianness() != 0) {
      throw new IllegalArgumentException(
          "the Arrow data is big-endian, and only little-endian can be read");
    }
    this.schema = known != null ? known : guarded(() -> ArrowTypes.read(arrowSchema));
    requireSupported(schema);
  }

  /** Reads a stream in memory, whose types the server has already told. */
  public static ArrowReader of(ByteBuffer stream, @Nullable Schema schema) {
    return new ArrowReader(
        count -> {
          ByteBuffer part = stream.slice(stream.position(), Math.min(count, stream.remaining()));
          stream.position(stream.position() + part.remaining());
          return part;
        },
        schema);
  }

  public static ArrowReader of(InputStream stream) {
    return new ArrowReader(count -> ByteBuffer.wrap(stream.readNBytes(count)), null);
  }

  /** Fails, naming the column, if a frame cannot hold one of these types. */
  public static void requireSupported(Schema schema) {
    unsupported(schema)
        .ifPresent(
            problem -> {
              throw new IllegalArgumentException(problem);
            });
  }

  public static Optional<String> unsupported(Schema schema) {
    return schema.fields().stream()
        .filter(field -> Types.contains(field.type(), DataType.Unsupported.class::isInstance))
        .findFirst()
        .map(
            field ->
                "column `"
                    + field.name()
                    + "` is of type "
                    + field.type()
                    + ", which a frame cannot hold. Cast it to another type, or drop it.");
  }

  public Schema schema() {
    return schema;
  }

  @Override
  protected @Nullable StructVector advance() {
    return guarded(
            () -> {
              Message message = nextMessage();
              if (message == null) {
                return Optional.<StructVector>empty();
              }
              if (message.headerType() != MessageHeader.RecordBatch) {
                throw new IllegalArgumentException(
                    "the Arrow data holds a "
                        + MessageHeader.name(message.headerType())
                        + " where a record batch belongs");
              }
              RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
              if (batch.compression() != null) {
                throw new IllegalArgumentException(
                    "the Arrow data is compressed. Write it with compression=\"uncompressed\"; on a server, set spark.sql.execution.arrow.compression.codec to none.");
              }
              return Optional.of(
                  new BatchDecoder(batch, exactly(Math.toIntExact(message.bodyLength())))
                      .decode(arrowSchema, schema));
            })
        .orElse(null);
  }

  private @Nullable Message nextMessage() throws IOException {
    ByteBuffer prefix = input.take(8).order(ByteOrder.LITTLE_ENDIAN);
    if (prefix.equals(ByteBuffer.wrap(ArrowWriter.fileMagic()))) {
      needsEndMark = true;
      prefix = exactly(8);
    }
    if (!prefix.hasRemaining() && !needsEndMark) {
      return null;
    }
    if (prefix.remaining() < 8 || prefix.getInt(0) != -1) {
      throw new IllegalArgumentException("this is not Arrow IPC data, or it is cut short");
    }
    return prefix.getInt(4) == 0 ? null : Message.getRootAsMessage(exactly(prefix.getInt(4)));
  }

  private ByteBuffer exactly(int count) throws IOException {
    ByteBuffer bytes = input.take(count);
    if (bytes.remaining() < count) {
      throw new IllegalArgumentException("the Arrow data is cut short");
    }
    return bytes.order(ByteOrder.LITTLE_ENDIAN);
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  /** Flatbuffers checks nothing, so damaged metadata shows as any of these exceptions. */
  @SuppressWarnings("CatchingUnchecked")
  private static <T> T guarded(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (IndexOutOfBoundsException
        | BufferUnderflowException
        | ArithmeticException
        | NegativeArraySizeException
        | NullPointerException e) {
      throw new IllegalArgumentException("the Arrow data is damaged", e);
    }
  }
}
