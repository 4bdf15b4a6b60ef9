package dev.kindling.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a tool of this JDK with this terminal, and with the chosen server in its environment. */
final class ChildJvm {
  private ChildJvm() {}

  static List<Path> ownClassPath() {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  /** The options that keep a JVM of any version quiet, and tell it of the terminal. */
  static List<String> options() {
    Map<String, String> properties = new TreeMap<>(Logging.PROPERTIES);
    properties.put(Terminal.PROPERTY, Boolean.toString(Terminal.isAttached()));
    properties.put("sun.misc.unsafe.memory.access", "allow");
    return Stream.concat(
            Stream.of("--enable-native-access=ALL-UNNAMED"),
            properties.entrySet().stream()
                .map(entry -> "-D" + entry.getKey() + "=" + entry.getValue()))
        .toList();
  }

  /** Gives the tool's exit code. */
  static int run(
      String tool,
      List<String> arguments,
      ConnectionOptions connection,
      ConnectionOptions.Target target)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                Lists.asList(
                    Path.of(System.getProperty("java.home"), "bin", tool).toString(),
                    arguments.toArray(String[]::new)))
            .inheritIO();
    target
        .variables()
        .forEach(
            (name, value) ->
                command.environment().compute(name, (key, old) -> Strings.emptyToNull(value)));
    if (connection.timeout != null) {
      command.environment().put("KINDLING_TIMEOUT", connection.timeout.toString());
    }
    if (Terminal.wantsProgressBar()) {
      command.environment().put(Terminal.PROGRESS, "true");
    }
    Process child = command.start();
    // The child gets time to cancel its queries before a local server goes.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  child.destroy();
                  child
                      .onExit()
                      .completeOnTimeout(child, 10, TimeUnit.SECONDS)
                      .join()
                      .destroyForcibly();
                }));
    return child.waitFor();
  }
}
