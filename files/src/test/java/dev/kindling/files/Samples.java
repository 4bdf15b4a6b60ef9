package dev.kindling.files;

import dev.kindling.frame.Frame;
import dev.kindling.internal.util.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that other programs wrote. The scripts that made them are in {@code makers}. */
final class Samples {
  private Samples() {}

  static Path named(String name) {
    return Path.of(URI.create(Samples.class.getResource("/samples/r.rds").toString()))
        .resolveSibling(name);
  }

  static List<Path> all() throws IOException {
    try (Stream<Path> files = Files.list(named("r.rds").getParent())) {
      return files.sorted().toList();
    }
  }

  /** A frame as its schema and a line of JSON for each row. */
  static String text(Frame frame) {
    StringBuilder text = new StringBuilder(frame.schema() + "\n");
    frame.rows().forEach(row -> text.append(Json.write(row.values())).append('\n'));
    return text.toString();
  }
}
