package dev.kindling.pins;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The board that R's pins and vetiver wrote from R's own data sets, and boards made by hand. */
final class Fixtures {
  static final String VERSION = "20260102T030405Z-abcde";

  private Fixtures() {}

  static Path fromR() {
    try {
      return Path.of(Fixtures.class.getResource("/board/_pins.yaml").toURI()).getParent();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The version folders of a pin of that board, the oldest first. */
  static List<Path> versions(String name) throws IOException {
    try (Stream<Path> folders = Files.list(fromR().resolve(name))) {
      return folders.sorted().toList();
    }
  }

  /** Makes the pin {@code p} with this metadata, and the file {@code p.csv}. */
  static Path pin(Path board, String metadata) throws IOException {
    Path folder = Files.createDirectories(board.resolve("p").resolve(VERSION));
    Files.writeString(folder.resolve("data.txt"), metadata);
    Files.writeString(folder.resolve("p.csv"), "x\n1\n");
    Files.writeString(board.resolve("_pins.yaml"), "p:\n- p/" + VERSION + "/\n");
    return folder;
  }

  static List<String> filesUnder(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace('\\', '/'))
          .sorted()
          .toList();
    }
  }
}
