package dev.kindling;

/**
 * One line that a function printed, logged or warned of on the cluster. Control characters other
 * than the tab are escaped, so it is safe to print.
 *
 * @param queryId the {@link Query#id} of its query
 * @param part its group or partition, such as {@code group route = a} or {@code partition 3}; empty
 *     for a notice about the whole query
 * @param kind the way by which it came
 * @param text the line, without its end
 */
public record FunctionLog(String queryId, String part, Kind kind, String text) {
  /** The ways by which a line comes. */
  public enum Kind {
    /** {@code System.out}. */
    STDOUT,
    /** {@code System.err}. */
    STDERR,
    /** SLF4J or java.util.logging. A message begins with its level and its logger's name. */
    LOGGER,
    /** {@code Part.warn}. */
    WARNING,
    /** Kindling's own remark, as that lines were dropped. */
    NOTICE
  }

  /** The line as it goes to stderr, such as {@code [group route = a] warning: few rows}. */
  @Override
  public String toString() {
    String prefix =
        switch (kind) {
          case WARNING -> "warning: ";
          case NOTICE -> "kindling: ";
          case STDOUT, STDERR, LOGGER -> "";
        };
    return (part.isEmpty() ? "" : "[" + part + "] ") + prefix + text;
  }
}
