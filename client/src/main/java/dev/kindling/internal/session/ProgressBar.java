package dev.kindling.internal.session;

import dev.kindling.Progress;
import java.io.Console;
import java.io.PrintStream;
import java.util.function.Consumer;

/** Draws progress on one line of a terminal, and wipes it when the query ends. Thread-safe. */
public final class ProgressBar implements Consumer<Progress> {
  private static final int CELLS = 30;
  private static final String WIPE = "\r\033[K";

  private final PrintStream terminal;
  private boolean drawn;

  public ProgressBar(PrintStream terminal) {
    this.terminal = terminal;
  }

  @Override
  public void accept(Progress progress) {
    if (progress.finished() || progress.tasksDone() == progress.tasks()) {
      wipe();
    } else {
      draw(progress.tasksDone(), progress.tasks());
    }
  }

  private synchronized void draw(long done, long total) {
    int full = (int) Math.min(CELLS, CELLS * done / Math.max(1, total));
    terminal.print(
        WIPE
            + "["
            + "=".repeat(full)
            + " ".repeat(CELLS - full)
            + "] "
            + done
            + "/"
            + total
            + " tasks");
    terminal.flush();
    drawn = true;
  }

  private synchronized void wipe() {
    if (drawn) {
      terminal.print(WIPE);
      terminal.flush();
      drawn = false;
    }
  }

  /** Prints a line where the bar was. The next report draws the bar again below it. */
  public synchronized void println(String line) {
    wipe();
    terminal.println(line);
  }

  /** Whether a person is watching, as far as the JDK can tell. */
  @SuppressWarnings("SystemConsoleNull") // Null is how Java 17 says so.
  public static boolean onTerminal() {
    Console console = System.console();
    try {
      return console != null
          && (Runtime.version().feature() < 22
              || (Boolean) Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
