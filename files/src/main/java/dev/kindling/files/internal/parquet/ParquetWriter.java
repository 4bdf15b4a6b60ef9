package dev.kindling.files.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Writes frames as a Parquet file. It holds one row group in memory. */
public final class ParquetWriter {
  /** A row group ends when its rows would take this much as a frame. */
  private static final long GROUP_BYTES = 32 << 20;

  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private final ParquetSchema schema;
  private final OutputStream out;
  private final SnappyCompressor snappy = new SnappyCompressor();
  private final List<RowGroup> groups = new ArrayList<>();
  private long position = MAGIC.length;

  private ParquetWriter(Schema schema, OutputStream out) {
    this.schema = new ParquetSchema(schema);
    this.out = out;
  }

  public static void write(Schema schema, Iterable<Frame> frames, OutputStream out)
      throws IOException {
    ParquetWriter writer = new ParquetWriter(schema, out);
    out.write(MAGIC);
    Group group = writer.new Group();
    for (Frame frame : frames) {
      for (var pieces = ArrowWriter.split(Frames.unwrap(frame), GROUP_BYTES / 4);
          pieces.hasNext(); ) {
        group.add(pieces.next());
        if (group.bytes >= GROUP_BYTES) {
          group.finish();
          group = writer.new Group();
        }
      }
    }
    group.finish();
    writer.writeFooter();
  }

  /** The row group that is being filled. */
  private final class Group {
    private final Map<ColumnDescriptor, ChunkBuffer> chunks = new LinkedHashMap<>();
    private final ColumnWriteStore store;
    private final List<ColumnWriter> writers;
    private long rows;
    private long bytes;

    Group() {
      Iterator<SchemaElement> leaves =
          schema.elements.stream().filter(SchemaElement::isSetType).iterator();
      for (ColumnDescriptor column : schema.message.getColumns()) {
        chunks.put(column, new ChunkBuffer(column, leaves.next().getType(), snappy));
      }
      store =
          ParquetProperties.builder()
              .withStatisticsEnabled(false)
              .withSizeStatisticsEnabled(false)
              .build()
              .newColumnWriteStore(schema.message, chunks::get);
      writers = chunks.keySet().stream().map(store::getColumnWriter).toList();
    }

    void add(StructVector piece) {
      Shredder shredder = new Shredder(piece, false, 0, writers.iterator());
      for (int row = 0; row < piece.size(); row++) {
        shredder.write(row, 0, 0);
        store.endRecord();
      }
      rows += piece.size();
      bytes += piece.byteSize();
    }

    void finish() throws IOException {
      if (rows == 0) {
        return;
      }
      store.flush();
      List<ColumnChunk> written = new ArrayList<>();
      long plainBytes = 0;
      for (ChunkBuffer buffer : chunks.values()) {
        ColumnChunk chunk = buffer.writeTo(out, position);
        position += chunk.getMeta_data().getTotal_compressed_size();
        plainBytes += chunk.getMeta_data().getTotal_uncompressed_size();
        written.add(chunk);
      }
      groups.add(new RowGroup(written, plainBytes, rows));
      store.close();
    }
  }

  private void writeFooter() throws IOException {
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    FileMetaData footer = new FileMetaData(1, schema.elements, rows, groups);
    footer.setCreated_by("kindling").setKey_value_metadata(schema.metadata());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    bytes.writeTo(out);
    out.write(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(bytes.size())
            .put(MAGIC)
            .array());
    out.flush();
  }
}
