package dev.kindling.internal.task;

import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.loader.Packages;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which failures {@code tryApply} records, and words them for its column. */
final class PartErrors {
  private static final int CAUSES = 16;
  private static final int CHARACTERS = 2000;

  private PartErrors() {}

  /**
   * Whether a failure is the query's, the JVM's or the shipment's, rather than one part's. Causes
   * count too, since a library may wrap whatever it catches.
   */
  static boolean stopsQuery(Throwable error) {
    return Guards.isCancelled()
        || causes(error).stream()
            .anyMatch(
                cause ->
                    cause instanceof VirtualMachineError
                        || cause instanceof LinkageError
                        || (cause instanceof Refusal refusal && refusal.stopsQuery()));
  }

  /** What was thrown, where, and its root cause. */
  static String describe(Throwable error) {
    if (error instanceof Refusal refusal) {
      return asCell(refusal.getMessage() + ". " + refusal.fix());
    }
    List<Throwable> causes = causes(error);
    String root = causes.size() > 1 ? headline(causes.get(causes.size() - 1)) : "";
    String text = headline(error);
    return asCell(text.contains(root) ? text : text + "; caused by " + root) + origin(error);
  }

  private static List<Throwable> causes(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(CAUSES).toList();
  }

  private static String headline(Throwable error) {
    String message = error.getMessage();
    return Failure.classOf(error) + (message == null ? "" : ": " + message);
  }

  /** The innermost line in the package of the function itself, which is the outermost user code. */
  private static String origin(Throwable error) {
    List<StackTraceElement> frames =
        Arrays.stream(error.getStackTrace())
            .takeWhile(frame -> !packageOf(frame).equals("dev.kindling.internal.task."))
            .filter(frame -> frame.getModuleName() == null && frame.getLineNumber() > 0)
            .filter(frame -> Packages.homeOf(frame.getClassName()) != Packages.Home.RUNTIME)
            .toList();
    for (StackTraceElement frame : frames) {
      if (packageOf(frame).equals(packageOf(frames.get(frames.size() - 1)))
          && frame.getFileName() != null) {
        return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
      }
    }
    return "";
  }

  private static String packageOf(StackTraceElement frame) {
    return frame.getClassName().substring(0, frame.getClassName().lastIndexOf('.') + 1);
  }

  /** One line. A message may be huge, or hold half of a surrogate pair, which a frame refuses. */
  private static String asCell(String message) {
    String text = message.lines().map(String::strip).collect(Collectors.joining("; "));
    String cut = text.length() <= CHARACTERS ? text : text.substring(0, CHARACTERS) + "...";
    return new String(cut.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
  }
}
