package dev.kindling.internal.arrow;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.Vectors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.flatbuf.DictionaryBatch;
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
  private final Decompressor decompressor;
  private final Map<Long, org.apache.arrow.flatbuf.Field> encoded = new HashMap<>();
  private final Map<Long, Vector> dictionaries = new HashMap<>();
  private boolean needsEndMark;

  private ArrowReader(Input input, @Nullable Schema known, Decompressor decompressor) {
    this.input = input;
    this.decompressor = decompressor;
    this.arrowSchema =
        guarded(
            () -> {
              Message first = nextMessage();
              if (first == null || first.headerType() != MessageHeader.Schema) {
                throw new IllegalArgumentException(
                    "this is not Arrow IPC data: it does not begin with a schema");
              }
              return (org.apache.arrow.flatbuf.Schema)
                  Objects.requireNonNull(first.header(new org.apache.arrow.flatbuf.Schema()));
            });
    if (guarded(arrowSchema::endianness) != 0) {
      throw new IllegalArgumentException(
          "the Arrow data is big-endian, and only little-endian can be read");
    }
    this.schema = known != null ? known : guarded(this::readSchema);
    requireSupported(schema);
  }

  private Schema readSchema() {
    for (org.apache.arrow.flatbuf.Field field : ArrowFields.all(arrowSchema)) {
      if (field.dictionary() != null) {
        encoded.put(field.dictionary().id(), field);
      }
    }
    return ArrowTypes.read(arrowSchema);
  }

  /** Reads a stream in memory, whose types the server has already told. */
  public static ArrowReader of(ByteBuffer stream, @Nullable Schema schema) {
    return new ArrowReader(
        count -> {
          ByteBuffer part = stream.slice(stream.position(), Math.min(count, stream.remaining()));
          stream.position(stream.position() + part.remaining());
          return part;
        },
        schema,
        Decompressor.NONE);
  }

  public static ArrowReader of(InputStream stream) {
    return of(stream, Decompressor.NONE);
  }

  public static ArrowReader of(InputStream stream, Decompressor decompressor) {
    return new ArrowReader(count -> ByteBuffer.wrap(stream.readNBytes(count)), null, decompressor);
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

  /** What the schema's metadata has under a key, or the empty text. */
  public String metadata(String key) {
    return guarded(
        () -> {
          for (int i = 0; i < arrowSchema.customMetadataLength(); i++) {
            if (key.equals(arrowSchema.customMetadata(i).key())) {
              return Objects.toString(arrowSchema.customMetadata(i).value(), "");
            }
          }
          return "";
        });
  }

  org.apache.arrow.flatbuf.Schema arrowSchema() {
    return arrowSchema;
  }

  @Override
  protected @Nullable StructVector advance() {
    return guarded(this::nextBatch).orElse(null);
  }

  private Optional<StructVector> nextBatch() throws IOException {
    Message message = nextMessage();
    while (message != null && message.headerType() == MessageHeader.DictionaryBatch) {
      readDictionary(message);
      message = nextMessage();
    }
    if (message == null) {
      return Optional.empty();
    }
    if (message.headerType() != MessageHeader.RecordBatch) {
      throw new IllegalArgumentException(
          "the Arrow data holds a "
              + MessageHeader.name(message.headerType())
              + " where a record batch belongs");
    }
    RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
    return Optional.of(decoder(batch, message).decode(arrowSchema, schema));
  }

  private BatchDecoder decoder(RecordBatch batch, Message message) throws IOException {
    ByteBuffer body = exactly(Math.toIntExact(message.bodyLength()));
    return new BatchDecoder(new Buffers(batch, body, decompressor), dictionaries);
  }

  private void readDictionary(Message message) throws IOException {
    DictionaryBatch batch = (DictionaryBatch) message.header(new DictionaryBatch());
    org.apache.arrow.flatbuf.Field field = Objects.requireNonNull(encoded.get(batch.id()));
    Vector entries = decoder(batch.data(), message).values(field, ArrowTypes.type(field, 0));
    Vector earlier = batch.isDelta() ? dictionaries.get(batch.id()) : null;
    dictionaries.put(
        batch.id(), earlier == null ? entries : Vectors.concat(List.of(earlier, entries)));
  }

  private @Nullable Message nextMessage() throws IOException {
    ByteBuffer prefix = input.take(8).order(ByteOrder.LITTLE_ENDIAN);
    if (prefix.equals(ByteBuffer.wrap(ArrowWriter.fileMagic()))) {
      needsEndMark = true;
      // arrow-rs pads the magic to 64 bytes.
      do {
        prefix = exactly(8);
      } while (prefix.getLong(0) == 0);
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
    ByteBuffer bytes = input.take(Objects.checkIndex(count, Integer.MAX_VALUE));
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
        | ClassCastException
        | DateTimeException
        | NullPointerException e) {
      throw new IllegalArgumentException("the Arrow data is damaged", e);
    }
  }
}
