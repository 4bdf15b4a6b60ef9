package dev.kindling.internal.plan;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import java.io.Serializable;

/** All that verbs and the lowering may ask of the world. The session answers, or a test's fake. */
public interface Backend {
  /** The columns of a plan. Runs no job. */
  Description describe(Plan plan);

  /** How the rows of a plan lie. Runs no job. */
  Placement placement(Plan plan);

  /** Whether a query that ends in a limit takes the partitions in turn, with no shuffle. */
  boolean collectsLimitsInOrder();

  /** Over how many tasks a function's groups should be spread, for the cluster as it is now. */
  int tasksForGroups();

  /** A seed for a random function that was given none. */
  long newSeed();

  /** Runs a query, for the verbs whose columns depend on the data. */
  Frame collect(Plan plan);

  /** Captures a function as it is now, and makes it known to the executors. */
  Code ship(String verb, Serializable function);
}
