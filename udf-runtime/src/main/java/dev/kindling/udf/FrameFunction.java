package dev.kindling.udf;

import dev.kindling.frame.Frame;
import java.io.Serializable;

/** A function from a whole partition or group to any number of rows. */
@FunctionalInterface
public interface FrameFunction extends Serializable {
  /** Computes the result for one partition or group, which is never empty. */
  Frame apply(Frame frame) throws Exception;

  /** A {@link FrameFunction} that is also told which partition or group it has. */
  @FunctionalInterface
  interface WithPart extends Serializable {
    /** Computes the result for one partition or group, which is never empty. */
    Frame apply(Frame frame, Part part) throws Exception;
  }
}
