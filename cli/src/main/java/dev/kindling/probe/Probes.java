package dev.kindling.probe;

import dev.kindling.frame.Frame;
import dev.kindling.polyglot.Interpreters;
import dev.kindling.udf.FrameFunction;

/** Small functions that show whether a cluster can run any. */
public final class Probes {
  private Probes() {}

  /** Gives the executor's Java release, as {@code release}. */
  public static FrameFunction javaRelease() {
    return frame -> Frame.row("release", Runtime.version().feature());
  }

  /** Gives the executor's R and Python in words, as {@code r} and {@code python}. */
  public static FrameFunction interpreters() {
    return frame ->
        Frame.row("r", Interpreters.describeR(), "python", Interpreters.describePython());
  }

  /** Gives the number of rows, as {@code n}. */
  public static FrameFunction countRows() {
    return frame -> Frame.row("n", frame.rowCount());
  }
}
