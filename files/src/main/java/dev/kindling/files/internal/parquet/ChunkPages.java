package dev.kindling.files.internal.parquet;

import dev.kindling.internal.vector.ConversionException;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** The pages of one column of a row group, read and unpacked as they are needed. */
final class ChunkPages implements PageReader {
  private static final int MAX_PAGE_BYTES = 1 << 30;

  /** Neither Snappy nor LZ4 can pack more bytes than this into one. */
  private static final long MAX_RATIO = 256;

  private final ColumnMetaData column;
  private final InputStream in;
  private @Nullable DictionaryPage dictionary;
  private @Nullable PageHeader ahead;

  ChunkPages(FileChannel file, ColumnChunk chunk) throws IOException {
    if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
      throw new ConversionException("a column is encrypted, or lies in another file.");
    }
    column = chunk.getMeta_data();
    long start = column.getData_page_offset();
    if (column.getDictionary_page_offset() > 0) {
      start =
          start > 0
              ? Math.min(start, column.getDictionary_page_offset())
              : column.getDictionary_page_offset();
    }
    in = new BufferedInputStream(new FileRange(file, start, file.size() - start), 512);
    PageHeader first = Util.readPageHeader(in);
    if (first.getType() == PageType.DICTIONARY_PAGE) {
      dictionary = dictionary(first);
    } else {
      ahead = first;
    }
  }

  private DictionaryPage dictionary(PageHeader header) throws IOException {
    DictionaryPageHeader page = header.getDictionary_page_header();
    byte[] bytes = unpack(stored(header), 0, header.getUncompressed_page_size());
    Objects.checkIndex(page.getNum_values(), bytes.length + 1);
    return new DictionaryPage(
        BytesInput.from(bytes), page.getNum_values(), encoding(page.getEncoding()));
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    return dictionary;
  }

  @Override
  public long getTotalValueCount() {
    return column.getNum_values();
  }

  @Override
  public DataPage readPage() {
    try {
      while (true) {
        PageHeader header = ahead != null ? ahead : Util.readPageHeader(in);
        ahead = null;
        byte[] stored = stored(header);
        if (header.isSetData_page_header() && header.getData_page_header().getNum_values() > 0) {
          return version1(header, stored);
        }
        if (header.isSetData_page_header_v2()
            && header.getData_page_header_v2().getNum_values() > 0) {
          return version2(header, stored);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private DataPage version1(PageHeader header, byte[] stored) throws IOException {
    DataPageHeader page = header.getData_page_header();
    byte[] bytes = unpack(stored, 0, header.getUncompressed_page_size());
    return new DataPageV1(
        BytesInput.from(bytes),
        page.getNum_values(),
        bytes.length,
        null,
        encoding(page.getRepetition_level_encoding()),
        encoding(page.getDefinition_level_encoding()),
        encoding(page.getEncoding()));
  }

  /** In version 2 the levels come first, and are never compressed. */
  private DataPage version2(PageHeader header, byte[] stored) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    int repetitions = page.getRepetition_levels_byte_length();
    int levels = repetitions + page.getDefinition_levels_byte_length();
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(stored, 0, repetitions),
        BytesInput.from(stored, repetitions, levels - repetitions),
        encoding(page.getEncoding()),
        page.isIs_compressed()
            ? BytesInput.from(unpack(stored, levels, header.getUncompressed_page_size() - levels))
            : BytesInput.from(stored, levels, stored.length - levels),
        null);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private byte[] stored(PageHeader header) throws IOException {
    if (header.getUncompressed_page_size() > MAX_PAGE_BYTES) {
      throw new ConversionException("a Parquet page may take at most 1 GiB.");
    }
    byte[] stored = exactly(in, header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw new IOException("a page fails its checksum");
      }
    }
    return stored;
  }

  private byte[] unpack(byte[] stored, int from, int size) throws IOException {
    InputStream packed = new ByteArrayInputStream(stored, from, stored.length - from);
    if (size == 0) {
      return new byte[0];
    }
    return switch (column.getCodec()) {
      case UNCOMPRESSED -> from == 0 ? stored : packed.readAllBytes();
      case SNAPPY -> block(new SnappyDecompressor(), stored, from, size);
      case LZ4_RAW -> block(new Lz4Decompressor(), stored, from, size);
      case ZSTD -> drained(new ZstdInputStream(packed), size);
      case GZIP -> drained(new GZIPInputStream(packed), size);
      case BROTLI -> drained(new BrotliInputStream(packed), size);
      case LZO, LZ4 ->
          throw new ConversionException(
              "it is compressed with Hadoop's "
                  + column.getCodec()
                  + ". Write it with Snappy, Zstandard or gzip, or let the cluster read it.");
    };
  }

  private static byte[] block(Decompressor codec, byte[] stored, int from, int size)
      throws IOException {
    byte[] bytes = new byte[(int) Math.min(size, MAX_RATIO * stored.length)];
    if (codec.decompress(stored, from, stored.length - from, bytes, 0, bytes.length) != size) {
      throw new IOException("a page is shorter than its header says");
    }
    return bytes;
  }

  private static byte[] drained(InputStream unpacker, int size) throws IOException {
    try (unpacker) {
      return exactly(unpacker, size);
    }
  }

  private static byte[] exactly(InputStream in, int size) throws IOException {
    byte[] bytes = in.readNBytes(size);
    if (bytes.length < size) {
      throw new IOException("a page is shorter than its header says");
    }
    return bytes;
  }
}
