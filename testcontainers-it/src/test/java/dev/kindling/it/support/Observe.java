package dev.kindling.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.udf.FrameFunction;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Ways to see what else happens while something runs. */
public final class Observe {
  private Observe() {}

  /** All that is logged or printed to stderr meanwhile. */
  public static String stderr(Runnable work) {
    return captured(System.err, System::setErr, work);
  }

  public static String stdout(Runnable work) {
    return captured(System.out, System::setOut, work);
  }

  private static String captured(
      PrintStream original, Consumer<PrintStream> replace, Runnable work) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    replace.accept(new PrintStream(bytes, true, UTF_8));
    try {
      work.run();
    } finally {
      replace.accept(original);
    }
    return bytes.toString(UTF_8);
  }

  /** Waits, for up to a minute, until something is so. */
  public static void until(String what, Callable<Boolean> condition) throws Exception {
    for (long end = System.nanoTime() + 60_000_000_000L; !condition.call(); Thread.sleep(50)) {
      assertThat(System.nanoTime() < end).as("waited a minute until " + what).isTrue();
    }
  }

  /** Leaves a new file in a folder. A function calls this so that its calls can be counted. */
  public static void mark(String folder, String prefix) throws IOException {
    Files.createTempFile(Path.of(folder), prefix + "-", "");
  }

  public static long marks(Path folder, String prefix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith(prefix + "-")).count();
    }
  }

  /** A function that marks "started", sleeps for minutes, and marks "stopped" if Spark ends it. */
  public static FrameFunction sleeper(Path folder) {
    String place = folder.toString();
    return f -> {
      mark(place, "started");
      try {
        Thread.sleep(170_000);
      } catch (InterruptedException e) {
        mark(place, "stopped");
      }
      return f;
    };
  }
}
