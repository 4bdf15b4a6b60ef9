package dev.kindling.udf;

import dev.kindling.frame.Frame;
import java.io.Serializable;

/** A function of the rows that two tables have for one key. */
@FunctionalInterface
public interface CogroupFunction extends Serializable {
  /** Computes the result for one key. A table that lacks the key gives a frame of no rows. */
  Frame apply(Frame left, Frame right, Part part) throws Exception;
}
