package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Waits for what child processes do. */
public final class Processes {
  private Processes() {}

  public static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime()).as("the time to wait until " + what).isLessThan(deadline);
      Thread.sleep(20);
    }
  }

  /** The process ids that a worker writes to a file, once its line is whole. */
  public static List<Long> awaitIds(Path file) throws InterruptedException {
    await(file + " is written", () -> text(file).endsWith("\n"));
    return Pattern.compile("\\s+").splitAsStream(text(file).strip()).map(Long::valueOf).toList();
  }

  public static void awaitEnd(long id) throws InterruptedException {
    await("process " + id + " ends", () -> !isRunning(id));
  }

  /** In a container, nothing may be there to collect a process that has ended. */
  public static boolean isRunning(long id) {
    return ProcessHandle.of(id).filter(ProcessHandle::isAlive).isPresent()
        && !text(Path.of("/proc/" + id + "/stat")).contains(") Z ");
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException absent) {
      return "";
    }
  }
}
