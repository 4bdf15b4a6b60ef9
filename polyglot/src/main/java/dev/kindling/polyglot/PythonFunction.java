package dev.kindling.polyglot;

import dev.kindling.internal.polyglot.Language;
import dev.kindling.internal.polyglot.Script;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function in Python, for {@code apply}, {@code tryApply}, {@code applyColumns}, {@code
 * applyBatches} and {@code cogroup}. It gets a pandas frame, and may return a pandas or Polars
 * frame, an Arrow table, a dict, an array or a single value. It needs pandas and pyarrow, and no
 * PySpark.
 *
 * <pre>{@code
 * loans.apply(COLUMNS, PythonFunction.file(Path.of("score.py")).with("threshold", 20));
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public final class PythonFunction extends ScriptFunction {
  private static final long serialVersionUID = 1;

  private PythonFunction(Script script) {
    super(script);
  }

  /**
   * A function from a lambda, a name such as {@code len}, or lines that end with one or with a
   * {@code def}. They may use {@code pd}, {@code np} and {@code pa} without importing them.
   */
  public static PythonFunction of(String source) {
    return new PythonFunction(Script.of(Language.PYTHON, source));
  }

  /** The last function of a file. The file and the helper files that it names are read now. */
  public static PythonFunction file(Path path) {
    return file(path, "");
  }

  /** The function of this name in a file. */
  public static PythonFunction file(Path path, String name) {
    return new PythonFunction(Script.file(Language.PYTHON, path, name));
  }

  @Override
  public PythonFunction with(String name, @Nullable Object value) {
    return of(script.with(name, value));
  }

  /**
   * This function under another Python, with any options. The default is the variable {@code
   * KINDLING_PYTHON} of the machine where it runs, then {@code PYSPARK_PYTHON}, then the {@code
   * PATH}.
   */
  @Override
  public PythonFunction interpreter(String... command) {
    return of(script.interpreter(List.of(command)));
  }

  @Override
  PythonFunction of(Script changed) {
    return new PythonFunction(changed);
  }
}
