package dev.kindling.files.internal.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Gathers the pages of one column of a row group, packed with Snappy. */
final class ChunkBuffer implements PageWriter {
  private final SnappyCompressor snappy;
  private final ColumnMetaData column;
  private final Set<org.apache.parquet.format.Encoding> encodings = new LinkedHashSet<>();

  /** The dictionary is known last, and stands first. */
  private final List<byte[]> dictionary = new ArrayList<>();

  private final List<byte[]> pages = new ArrayList<>();

  ChunkBuffer(ColumnDescriptor descriptor, Type stored, SnappyCompressor snappy) {
    this.snappy = snappy;
    this.column =
        new ColumnMetaData(
            stored, List.of(), List.of(descriptor.getPath()), CompressionCodec.SNAPPY, 0, 0, 0, 0);
  }

  /** Writes the chunk, which begins at this offset of the file, and describes it. */
  ColumnChunk writeTo(OutputStream out, long offset) throws IOException {
    if (!dictionary.isEmpty()) {
      column.setDictionary_page_offset(offset);
    }
    column.setData_page_offset(offset + dictionary.stream().mapToLong(part -> part.length).sum());
    column.setEncodings(List.copyOf(encodings));
    pages.addAll(0, dictionary);
    for (byte[] part : pages) {
      out.write(part);
    }
    return new ColumnChunk(0).setMeta_data(column);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int values,
      int rows,
      Statistics<?> statistics,
      SizeStatistics sizes,
      GeospatialStatistics shapes,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(bytes, values, rows, statistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int values,
      int rows,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    PageHeader header = new PageHeader().setType(PageType.DATA_PAGE);
    header.setData_page_header(
        new DataPageHeader(values, use(encoding), use(definitions), use(repetitions)));
    add(header, bytes, pages);
    column.setNum_values(column.getNum_values() + values);
  }

  @Override
  @SuppressWarnings("deprecation") // The interface still demands it.
  public void writePage(
      BytesInput bytes,
      int values,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(bytes, values, -1, statistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePageV2(
      int rows,
      int nulls,
      int values,
      BytesInput repetitions,
      BytesInput definitions,
      Encoding encoding,
      BytesInput data,
      Statistics<?> statistics) {
    throw new IllegalStateException("the encoders are set to pages of version 1");
  }

  @Override
  public void writeDictionaryPage(DictionaryPage page) throws IOException {
    PageHeader header = new PageHeader().setType(PageType.DICTIONARY_PAGE);
    header.setDictionary_page_header(
        new DictionaryPageHeader(page.getDictionarySize(), use(page.getEncoding())));
    add(header, page.getBytes(), dictionary);
  }

  private org.apache.parquet.format.Encoding use(Encoding encoding) {
    var stored = org.apache.parquet.format.Encoding.valueOf(encoding.name());
    encodings.add(stored);
    return stored;
  }

  private void add(PageHeader header, BytesInput bytes, List<byte[]> parts) throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(bytes.size()));
    bytes.writeAllTo(plain);
    byte[] packed = new byte[snappy.maxCompressedLength(plain.size())];
    int size = snappy.compress(plain.toByteArray(), 0, plain.size(), packed, 0, packed.length);
    CRC32 checksum = new CRC32();
    checksum.update(packed, 0, size);
    header.setUncompressed_page_size(plain.size()).setCompressed_page_size(size);
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    Util.writePageHeader(header.setCrc((int) checksum.getValue()), head);
    parts.add(head.toByteArray());
    parts.add(Arrays.copyOf(packed, size));
    column.setTotal_compressed_size(column.getTotal_compressed_size() + head.size() + size);
    column.setTotal_uncompressed_size(
        column.getTotal_uncompressed_size() + head.size() + plain.size());
  }

  @Override
  public long getMemSize() {
    return column.getTotal_compressed_size();
  }

  @Override
  public long allocatedSize() {
    return getMemSize();
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + " " + getMemSize() + " bytes";
  }
}
