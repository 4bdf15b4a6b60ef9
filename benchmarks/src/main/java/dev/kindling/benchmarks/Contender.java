package dev.kindling.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;

/**
 * A client in a process of its own, which is given the kind of work and its query as arguments. For
 * each line on its stdin it does the work once, and prints the seconds and the answer.
 */
final class Contender implements AutoCloseable {
  record Run(double seconds, double answer) {}

  private final Process process;
  private final BufferedReader output;
  private final long started = System.nanoTime();

  Contender(List<String> command, String url) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(
                ProcessBuilder.Redirect.appendTo(new File("benchmarks/target/contenders.log")));
    builder.environment().put("SPARK_REMOTE", url);
    process = builder.start();
    output = process.inputReader(UTF_8);
  }

  /** The contender's side of the protocol. */
  static void serve(DoubleSupplier work) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (requests.readLine() != null) {
      long start = System.nanoTime();
      double answer = work.getAsDouble();
      System.out.println((System.nanoTime() - start) / 1e9 + " " + answer);
      System.gc();
    }
    System.exit(0);
  }

  Run run() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    String[] parts = line().split(" ", -1);
    return new Run(Double.parseDouble(parts[0]), Double.parseDouble(parts[1]));
  }

  String line() throws IOException {
    String line = output.readLine();
    if (line == null) {
      throw new EOFException("a contender failed: see benchmarks/target/contenders.log");
    }
    return line;
  }

  double secondsSinceStart() {
    return (System.nanoTime() - started) / 1e9;
  }

  /** The most memory that the process has had resident, where Linux tells. */
  double peakMebibytes() throws IOException {
    Path status = Path.of("/proc/" + process.pid() + "/status");
    return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("VmHWM"))
            .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
            .findAny()
            .orElse(Double.NaN);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
