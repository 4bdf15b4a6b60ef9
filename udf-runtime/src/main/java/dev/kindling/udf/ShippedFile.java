package dev.kindling.udf;

import java.nio.file.Path;

/**
 * A file or folder as it was when {@code Spark.shipFile} was called. It travels with any function
 * that captures it, for libraries that load from a path.
 *
 * <pre>{@code
 * ShippedFile file = spark.shipFile(Path.of("model.onnx"));
 * PerExecutor<Model> model = PerExecutor.of(() -> Model.load(file.path()));
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public interface ShippedFile {
  /**
   * A read-only copy on the machine that calls this, under the original's name. Call it inside the
   * function, since each machine has its own. The copy lasts until the connection is closed.
   */
  Path path();
}
