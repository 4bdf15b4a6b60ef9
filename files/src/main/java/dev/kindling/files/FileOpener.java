package dev.kindling.files;

import dev.kindling.files.internal.compress.Compression;
import dev.kindling.files.internal.json.JsonRows;
import dev.kindling.files.internal.parquet.ParquetReader;
import dev.kindling.files.internal.xlsx.XlsxReader;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.csv.CsvFile;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.util.ByteSource;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.StructVector;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a file with the reader of its format. */
final class FileOpener {
  private final Path file;
  private final ReadSettings settings;
  private final long size;

  /** How many bytes the reader will have taken from the disk when it is done. */
  private long expected = Long.MAX_VALUE;

  private long taken;

  private FileOpener(Path file, ReadSettings settings) throws IOException {
    this.file = file;
    this.settings = settings;
    this.size = Files.size(file);
  }

  static BatchSource open(Path file, ReadSettings settings) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(
          "this is a folder. Name one file in it, or let the cluster read it with spark.read().");
    }
    if (Files.isRegularFile(file)) {
      return new FileOpener(file, settings).open(file.toString());
    }
    try (InputStream pipe = Files.newInputStream(file)) {
      return open(pipe, file.toString(), settings);
    }
  }

  static BatchSource open(InputStream bytes, String name, ReadSettings settings)
      throws IOException {
    Path copy = Files.createTempFile("kindling-input-", null);
    copy.toFile().deleteOnExit();
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        bytes.transferTo(out);
      }
      return new FileOpener(copy, settings).open(name).andClose(() -> Files.delete(copy));
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(copy);
      throw e;
    }
  }

  private BatchSource open(String name) throws IOException {
    ByteSource bytes = () -> Compression.unpacked(counted(Files.newInputStream(file)));
    FileFormat format = FormatSniffer.formatOf(bytes, name, settings.format);
    if (settings.sheet != null && format != FileFormat.XLSX) {
      throw new IllegalArgumentException("this is no xlsx workbook, so it has no sheet to choose.");
    }
    if ((format == FileFormat.PARQUET || format == FileFormat.XLSX) && Compression.isPacked(file)) {
      throw new IllegalArgumentException(
          "this format cannot be read through another compression. Unpack the file first.");
    }
    CsvSettings cells = settings.cells;
    expected = size;
    return switch (format) {
      case CSV, TSV -> CsvFile.open(twice(bytes), cells);
      case JSON, JSONL -> JsonRows.open(twice(bytes), format == FileFormat.JSONL, cells);
      case XLSX -> XlsxReader.open(file, settings.sheet, cells);
      case PARQUET -> DeclaredTypes.apply(parquet(), cells);
      case ARROW, ARROW_STREAM -> DeclaredTypes.apply(arrow(bytes), cells);
      case RDS -> DeclaredTypes.apply(RdsFiles.open(bytes, cells.notes), cells);
    };
  }

  /** Text is read once for its types, and once for its values. */
  private ByteSource twice(ByteSource bytes) {
    expected = 2 * size;
    return bytes;
  }

  private InputStream counted(InputStream in) {
    return new FilterInputStream(in) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        taken += Math.max(0, count);
        settings.progress.accept(taken >= expected ? 1 : (double) taken / expected);
        return count;
      }
    };
  }

  private BatchSource parquet() throws IOException {
    ParquetReader reader = ParquetReader.open(file, settings.progress);
    return PandasColumns.apply(
        reader, reader.metadata("pandas"), reader::rowCount, settings.cells.types);
  }

  private static long arrowRowCount(ByteSource bytes) throws IOException {
    try (InputStream in = bytes.open()) {
      return ArrowReader.of(in, Compression::arrowBuffer).stream()
          .mapToLong(StructVector::size)
          .sum();
    }
  }

  private BatchSource arrow(ByteSource bytes) throws IOException {
    InputStream in = bytes.open();
    try {
      ArrowReader reader = ArrowReader.of(in, Compression::arrowBuffer);
      return PandasColumns.apply(
          BatchSource.of(reader.schema(), reader).andClose(in),
          reader.metadata("pandas"),
          () -> arrowRowCount(bytes),
          settings.cells.types);
    } catch (UncheckedIOException e) {
      in.close();
      throw e.getCause();
    } catch (RuntimeException e) {
      in.close();
      throw e;
    }
  }
}
