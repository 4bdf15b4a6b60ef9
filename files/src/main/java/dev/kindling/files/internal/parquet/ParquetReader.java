package dev.kindling.files.internal.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. It holds one page of each column, however large a row group is. */
public final class ParquetReader implements BatchSource {
  private static final int MAX_FOOTER_BYTES = 256 << 20;

  private interface Step<T> {
    T run() throws IOException;
  }

  private final FileChannel file;
  private final DoubleConsumer progress;
  private final FileMetaData footer;
  private final ColumnTree columns;
  private final Iterator<RowGroup> groups;
  private long leftInGroup;
  private long done;

  private ParquetReader(FileChannel file, DoubleConsumer progress) throws IOException {
    this.file = file;
    this.progress = progress;
    this.footer = readFooter();
    this.columns = new ColumnTree(footer);
    this.groups = footer.getRow_groups().iterator();
  }

  public static ParquetReader open(Path path, DoubleConsumer progress) throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      ParquetReader reader = guarded(() -> new ParquetReader(file, progress));
      ArrowReader.requireSupported(reader.schema());
      return reader;
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  private FileMetaData readFooter() throws IOException {
    long end = file.size() - 8;
    byte[] tail = end < 4 ? new byte[8] : new FileRange(file, end, 8).readAllBytes();
    if (!new String(tail, 4, 4, ISO_8859_1).equals("PAR1")) {
      throw new ConversionException("this is not a Parquet file, or it is cut short.");
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length <= 0 || length > end) {
      throw new IOException("its footer has no possible length");
    }
    if (length > MAX_FOOTER_BYTES) {
      throw new ConversionException(
          "a Parquet footer may take at most " + (MAX_FOOTER_BYTES >> 20) + " MiB.");
    }
    return Util.readFileMetaData(
        new BufferedInputStream(new FileRange(file, end - length, length), 1 << 16), length);
  }

  public long rowCount() {
    return footer.getNum_rows();
  }

  /** What the footer has under a key, or the empty text. */
  public String metadata(String key) {
    return ColumnTree.metadata(footer, key);
  }

  @Override
  public Schema schema() {
    return columns.schema;
  }

  @Override
  public @Nullable StructVector next() {
    StructVector rows = guarded(this::readBatch);
    done += rows.size();
    progress.accept(done >= footer.getNum_rows() ? 1 : (double) done / footer.getNum_rows());
    return rows.size() == 0 ? null : rows;
  }

  private StructVector readBatch() throws IOException {
    StructBuilder rows = new StructBuilder(columns.schema, 16);
    do {
      while (leftInGroup <= 0 && groups.hasNext()) {
        start(groups.next());
      }
      if (leftInGroup <= 0) {
        break;
      }
      columns.root.readFields(rows);
      leftInGroup--;
    } while (!BatchSource.isFull(rows));
    return rows.build();
  }

  private void start(RowGroup group) throws IOException {
    // A file without columns has no bytes that would bound its rows.
    leftInGroup = columns.leaves.isEmpty() ? 0 : group.getNum_rows();
    for (int i = 0; leftInGroup > 0 && i < columns.leaves.size(); i++) {
      columns.leaves.get(i).start(new ChunkPages(file, group.getColumns().get(i)));
    }
  }

  /** The decoders trust their input, so damage shows as any exception at all. */
  private static <T> T guarded(Step<T> step) {
    try {
      return step.run();
    } catch (ConversionException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new IllegalArgumentException(
          "the Parquet file is damaged: "
              + ValueText.brief(Objects.toString(e.getMessage(), "it cannot be decoded")),
          e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
