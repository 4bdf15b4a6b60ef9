package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;

/** Work for the driver. The task and its result travel in Java's serialized form. */
public interface DriverTask<T> extends Serializable {
  T run(SparkDriver driver) throws IOException;
}
