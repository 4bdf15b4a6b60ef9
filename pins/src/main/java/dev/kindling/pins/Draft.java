package dev.kindling.pins;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import net.jpountz.xxhash.StreamingXXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** A whole file, under its final name, that is about to become a version of a pin. */
record Draft(Path file, long size, String hash, String type, String title, PinOptions options) {
  /** Makes the file in an empty folder that the board has chosen. */
  interface Maker {
    Draft makeIn(Path folder) throws IOException;
  }

  static Draft of(Path file, String type, String defaultTitle, PinOptions options)
      throws IOException {
    try (InputStream in = Files.newInputStream(file);
        StreamingXXHash64 hash = XXHashFactory.safeInstance().newStreamingHash64(0)) {
      byte[] buffer = new byte[1 << 16];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        hash.update(buffer, 0, count);
      }
      return new Draft(
          file,
          Files.size(file),
          HexFormat.of().toHexDigits(hash.getValue()),
          type,
          Objects.requireNonNullElse(options.title, defaultTitle),
          options);
    }
  }

  String fileName() {
    return String.valueOf(file.getFileName());
  }
}
