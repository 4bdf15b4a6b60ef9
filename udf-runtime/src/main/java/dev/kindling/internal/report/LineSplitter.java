package dev.kindling.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Cuts the bytes of one stream into lines of bounded length. Not thread-safe. */
final class LineSplitter {
  static final int LINE_BYTES = 2_000;

  private final Consumer<String> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long omitted;

  LineSplitter(Consumer<String> lines) {
    this.lines = lines;
  }

  void write(byte[] bytes) {
    for (byte next : bytes) {
      boolean continuesCharacter = (next & 0xC0) == 0x80 && line.size() < LINE_BYTES + 3;
      if (next == '\n') {
        emit();
      } else if (omitted == 0 && (line.size() < LINE_BYTES || continuesCharacter)) {
        line.write(next);
      } else {
        omitted++;
      }
    }
  }

  /** Gives the last line, if it was begun and never ended. */
  void finish() {
    if (line.size() > 0) {
      emit();
    }
  }

  private void emit() {
    String text = line.toString(UTF_8);
    if (omitted > 0) {
      text += "... (" + omitted + " more bytes)";
    } else if (text.endsWith("\r")) {
      text = text.substring(0, text.length() - 1);
    }
    line.reset();
    omitted = 0;
    lines.accept(text);
  }
}
