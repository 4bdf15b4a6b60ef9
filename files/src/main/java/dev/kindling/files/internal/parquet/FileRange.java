package dev.kindling.files.internal.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Some bytes of a file. Many ranges can be read from one channel in turns. */
final class FileRange extends InputStream {
  /** The JDK reads through a direct buffer of the size asked for, and keeps it. */
  private static final int MAX_READ = 1 << 18;

  private final FileChannel file;
  private final long end;
  private long position;

  FileRange(FileChannel file, long start, long length) {
    this.file = file;
    this.position = start;
    this.end = start + length;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position >= end) {
      return length == 0 ? 0 : -1;
    }
    int wanted = (int) Math.min(Math.min(length, MAX_READ), end - position);
    int count = file.read(ByteBuffer.wrap(buffer, offset, wanted), position);
    position += Math.max(0, count);
    return count;
  }
}
