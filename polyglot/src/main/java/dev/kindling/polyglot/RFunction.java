package dev.kindling.polyglot;

import dev.kindling.internal.polyglot.Language;
import dev.kindling.internal.polyglot.Script;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function in R, for {@code apply}, {@code tryApply}, {@code applyColumns}, {@code applyBatches}
 * and {@code cogroup}. It gets a data frame, and may return a data frame, a vector, a matrix or a
 * named list. It needs R 4.0 or later where it runs, and no package.
 *
 * <pre>{@code
 * cars.groupBy("am").apply(RFunction.of("function(x) broom::tidy(lm(mpg ~ ., x))"));
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public final class RFunction extends ScriptFunction {
  private static final long serialVersionUID = 1;

  private RFunction(Script script) {
    super(script);
  }

  /** A function from an expression, a name such as {@code nrow}, or lines that end with one. */
  public static RFunction of(String source) {
    return new RFunction(Script.of(Language.R, source));
  }

  /** The last function of a file. The file and the helper files that it names are read now. */
  public static RFunction file(Path path) {
    return file(path, "");
  }

  /** The function of this name in a file. */
  public static RFunction file(Path path, String name) {
    return new RFunction(Script.file(Language.R, path, name));
  }

  @Override
  public RFunction with(String name, @Nullable Object value) {
    return of(script.with(name, value));
  }

  /**
   * This function under another {@code Rscript}, with any options. The default is the variable
   * {@code KINDLING_RSCRIPT} of the machine where it runs, and then the {@code PATH}.
   */
  @Override
  public RFunction interpreter(String... command) {
    return of(script.interpreter(List.of(command)));
  }

  @Override
  RFunction of(Script changed) {
    return new RFunction(changed);
  }
}
