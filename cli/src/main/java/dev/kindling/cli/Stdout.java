package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.tools.Outputs;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** Standard output that, unlike {@code System.out}, says when writing fails. */
final class Stdout extends FilterOutputStream {
  /** The program that read the output has ended, as {@code head} does. That is no error. */
  static final class ReaderGone extends IOException {
    private static final long serialVersionUID = 1;
  }

  private Stdout() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  static void write(Outputs.Content content) throws IOException {
    OutputStream out = new BufferedOutputStream(new Stdout(), 1 << 16);
    try {
      content.writeTo(out);
    } finally {
      out.flush();
    }
  }

  static void println(String text) throws IOException {
    write(out -> out.write((text + "\n").getBytes(UTF_8)));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")
          ? new ReaderGone()
          : e;
    }
  }
}
