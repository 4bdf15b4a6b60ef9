package dev.kindling.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.kindling.local.launch.JavaCommand;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs other processes, against the shared server unless told otherwise. */
public final class Shell {
  /** How a process ended. */
  public record Exit(int code, String out, String err) {
    /** The output of a process that must have succeeded. */
    public String ok() {
      assertThat(code).as("exit code, with stderr:%n%s%nand stdout:%n%s", err, out).isZero();
      return out;
    }
  }

  private static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

  private final ProcessBuilder builder;
  private String input = "";

  private Shell(List<?> command) {
    builder = new ProcessBuilder(command.stream().map(Object::toString).toList());
    builder.environment().putAll(Servers.environment());
    builder.environment().put("KINDLING_JAVA_OPTS", SHORT_LIVED);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder
        .environment()
        .put("XDG_STATE_HOME", Checkout.ROOT.resolve("testcontainers-it/target/state").toString());
    builder
        .environment()
        .put("XDG_DATA_HOME", Checkout.ROOT.resolve("testcontainers-it/target/data").toString());
    builder
        .environment()
        .put("PATH", Checkout.HOME.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
  }

  public static Shell of(Object... command) {
    return new Shell(List.of(command));
  }

  public static Shell kindling(Object... arguments) {
    return new Shell(Lists.asList(Checkout.HOME.resolve("bin/kindling"), arguments));
  }

  public static Path tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  /** This JDK's java, with these entries and the client's jars on its class path. */
  public static Shell java(List<Path> classPath, Object... arguments) {
    String all =
        JavaCommand.classPath(
            Stream.concat(classPath.stream(), Checkout.clientJars().stream()).toList());
    return new Shell(
        Stream.concat(Stream.of(tool("java"), SHORT_LIVED, "-cp", all), Stream.of(arguments))
            .toList());
  }

  /** This JDK's java on a class of the tests. */
  public static Shell testMain(String option, Class<?> main, Object... arguments) {
    return new Shell(
        Stream.concat(
                Stream.of(
                    tool("java"),
                    option,
                    "-cp",
                    System.getProperty("java.class.path"),
                    main.getName()),
                Stream.of(arguments))
            .toList());
  }

  public Shell env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  /** With no server configured, whatever this machine has. */
  public Shell unconfigured(Path emptyFolder) {
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("DATABRICKS_") || name.equals("SPARK_REMOTE"));
    return env("HOME", emptyFolder)
        .env("XDG_STATE_HOME", emptyFolder)
        .env("XDG_DATA_HOME", emptyFolder)
        .env("XDG_CACHE_HOME", Path.of(System.getProperty("user.home"), ".cache"));
  }

  public Shell in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Shell input(String text) {
    input = text;
    return this;
  }

  public Process start() throws IOException {
    return builder.start();
  }

  public Exit run() throws IOException, InterruptedException {
    Path out = Files.createTempFile("out", null);
    Path err = Files.createTempFile("err", null);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      return new Exit(
          process.waitFor(), new String(Files.readAllBytes(out), UTF_8), Files.readString(err));
    } finally {
      process.destroy();
      Files.delete(out);
      Files.delete(err);
    }
  }
}
