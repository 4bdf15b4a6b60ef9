package dev.kindling.files.internal.compress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kindling.internal.arrow.Decompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Unpacks gzip, bzip2, xz and Zstandard, which it knows by their first bytes. */
public final class Compression {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int HEAD_BYTES = 10;

  /** Enough for xz's strongest preset, whose dictionary takes 64 MiB. */
  private static final int XZ_MEMORY_KIB = 100 << 10;

  private interface Step<T> {
    T run() throws IOException;
  }

  private interface Unpacker {
    InputStream open(InputStream packed) throws IOException;
  }

  private Compression() {}

  private static @Nullable Unpacker unpackerFor(byte[] head) {
    String text = new String(head, ISO_8859_1);
    if (text.startsWith("\u001F\u008B")) {
      return packed -> new GZIPInputStream(packed, BUFFER_BYTES);
    }
    if (text.startsWith("BZh") && text.startsWith("1AY&SY", 4)) {
      return packed -> new BZip2CompressorInputStream(packed, true);
    }
    if (text.startsWith("\u00FD7zXZ\0")) {
      return packed -> new XZInputStream(packed, XZ_MEMORY_KIB);
    }
    return text.startsWith("(\u00B5/\u00FD") ? ZstdInputStream::new : null;
  }

  public static boolean isPacked(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return unpackerFor(in.readNBytes(HEAD_BYTES)) != null;
    }
  }

  /** The stream's contents, buffered, and unpacked if they are packed. */
  public static InputStream unpacked(InputStream stream) throws IOException {
    InputStream in = new BufferedInputStream(stream, BUFFER_BYTES);
    try {
      in.mark(HEAD_BYTES);
      Unpacker unpacker = unpackerFor(in.readNBytes(HEAD_BYTES));
      in.reset();
      return unpacker == null ? in : new BufferedInputStream(open(unpacker, in), BUFFER_BYTES);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  public static InputStream arrowBuffer(Decompressor.Codec codec, InputStream packed)
      throws IOException {
    return open(
        codec == Decompressor.Codec.ZSTD
            ? ZstdInputStream::new
            : in -> new FramedLZ4CompressorInputStream(in, true),
        packed);
  }

  private static InputStream open(Unpacker unpacker, InputStream packed) throws IOException {
    return new FilterInputStream(guarded(() -> unpacker.open(packed))) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return guarded(() -> in.read(buffer, offset, length));
      }

      @Override
      public int available() {
        return 0;
      }
    };
  }

  /** Each library has its own exceptions for bad data. They all become a ZipException. */
  private static <T> T guarded(Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (EOFException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw (IOException) new ZipException(e.getMessage()).initCause(e);
    }
  }
}
