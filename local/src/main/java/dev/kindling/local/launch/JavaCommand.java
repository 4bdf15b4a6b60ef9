package dev.kindling.local.launch;

import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Pieces of a command line for another JVM. */
public final class JavaCommand {
  private JavaCommand() {}

  /** The value of {@code -cp}. */
  public static String classPath(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /**
   * The content of a java @file, since a class path soon passes what Windows takes on a command
   * line.
   */
  public static byte[] argumentFile(List<String> arguments) {
    return arguments.stream()
        .map(
            argument ->
                '"'
                    + argument.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
                    + '"')
        .collect(Collectors.joining("\n"))
        .getBytes(Charset.forName(System.getProperty("native.encoding")));
  }
}
