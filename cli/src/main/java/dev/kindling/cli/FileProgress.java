package dev.kindling.cli;

import java.util.function.DoubleConsumer;

/** Draws on stderr how much of a file has been read, and wipes the line when it is closed. */
final class FileProgress implements DoubleConsumer, AutoCloseable {
  private static final int CELLS = 30;
  private static final String WIPE = "\r\033[K";

  private final boolean wanted =
      Terminal.wantsProgressBar() || Boolean.parseBoolean(System.getenv(Terminal.PROGRESS));
  private int shown;

  @Override
  public void accept(double share) {
    int percent = (int) (100 * share);
    if (!wanted || percent == shown) {
      return;
    }
    shown = percent;
    if (percent == 100) {
      close();
      return;
    }
    int full = CELLS * percent / 100;
    // The cursor goes back, so that a line of the log takes the bar's place.
    System.err.print(
        WIPE + "[" + "=".repeat(full) + " ".repeat(CELLS - full) + "] " + percent + "% read\r");
    System.err.flush();
  }

  @Override
  public void close() {
    if (shown > 0) {
      System.err.print(WIPE);
      System.err.flush();
    }
  }
}
