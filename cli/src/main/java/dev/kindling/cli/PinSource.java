package dev.kindling.cli;

import dev.kindling.frame.Frame;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a pinned table as a command's input. */
final class PinSource {
  @Option(names = "--pin", paramLabel = "NAME", description = "Takes the rows of a pin on --board.")
  @Nullable String name;

  @Option(
      names = "--pin-version",
      paramLabel = "VERSION",
      description = "The version of --pin (default: the current one).")
  @Nullable String version;

  @Mixin BoardOptions board = new BoardOptions();

  /** For a command in which the board serves nothing else. */
  void requireBoardUsed() {
    if (name == null && board.place != null) {
      throw new IllegalArgumentException("--board needs --pin NAME.");
    }
  }

  /** The pin's rows, or null if no pin is named. */
  @Nullable Frame read() {
    if (name == null && version != null) {
      throw new IllegalArgumentException("--pin-version needs --pin NAME.");
    }
    return name == null ? null : board.open().read(name, version);
  }
}
