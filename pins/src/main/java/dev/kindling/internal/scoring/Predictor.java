package dev.kindling.internal.scoring;

import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.udf.Part;
import java.util.List;

/** A model that is open for one task or one direct call. One thread uses it. */
public interface Predictor extends AutoCloseable {
  /**
   * The predictions alone, for rows that are not empty.
   *
   * @param wanted the columns that were declared for the predictions, if any were
   */
  Frame predict(Frame rows, Part part, List<Field> wanted) throws InterruptedException;

  @Override
  default void close() {}
}
