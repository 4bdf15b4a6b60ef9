package dev.kindling.cli;

import com.google.common.base.CharMatcher;
import dev.kindling.pins.Board;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a board of pins. */
final class BoardOptions {
  @Option(
      names = "--board",
      paramLabel = "FOLDER|URL|connect",
      description =
          "The board of pins (default: connect, which takes CONNECT_SERVER and CONNECT_API_KEY).")
  @Nullable String place;

  Board open() {
    String server = System.getenv().getOrDefault("CONNECT_SERVER", "");
    if (place == null && server.isBlank()) {
      throw new IllegalArgumentException(
          "name a board with --board FOLDER or --board URL, or set CONNECT_SERVER and CONNECT_API_KEY for Posit Connect.");
    }
    CharMatcher slash = CharMatcher.is('/');
    if (place == null
        || place.equals("connect")
        || (!server.isBlank()
            && slash.trimTrailingFrom(place).equals(slash.trimTrailingFrom(server)))) {
      return Board.connect();
    }
    return place.contains("://")
        ? Board.url(address("--board", place))
        : Board.folder(Path.of(place));
  }

  /** The error does not quote the text, which may hold a signature. */
  static URI address(String option, String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(option + " is no web address: " + e.getReason() + ".");
    }
  }
}
