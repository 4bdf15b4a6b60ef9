package dev.kindling.pins;

import dev.kindling.frame.Frame;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.ScoringRunner;
import dev.kindling.internal.scoring.ScriptPredictor;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.util.List;

/**
 * One version of a pinned model, as a function that adds its predictions to the rows. It holds the
 * model's bytes, and nothing of the board. Immutable and thread-safe.
 */
public final class VetiverModel extends ModelOpener implements FrameFunction {
  private static final long serialVersionUID = 1;

  private final String version;

  VetiverModel(String name, String version, Prototype prototype, FrameFunction script) {
    super(name, prototype, script);
    this.version = version;
  }

  /** The version that was current when the model was fetched, or the one that was asked for. */
  public String version() {
    return version;
  }

  /** The columns that the model's prototype requires; none if it was pinned without one. */
  public List<String> inputs() {
    return prototype.inputs().stream()
        .filter(Prototype.Input::required)
        .map(Prototype.Input::name)
        .toList();
  }

  /**
   * This model with another kind of prediction. In R it is the {@code type} of {@code predict},
   * such as {@code prob} or {@code response}. In Python it is a method, such as {@code
   * predict_proba}, for which {@code prob} also stands.
   */
  public VetiverModel type(String type) {
    if (!type.matches("[A-Za-z][\\w.]*")) {
      throw new IllegalArgumentException(
          "type: `" + type + "` is no kind of prediction. Give a word such as prob or response.");
    }
    // Bare text would be masked in the script's errors, as a secret is. Text in a frame is not.
    Frame options = Frame.row("type", type);
    return with(
        script instanceof RFunction r
            ? r.with("predict_options", options)
            : ((PythonFunction) script).with("predict_options", options));
  }

  /** This model under another {@code Rscript} or Python, as {@link RFunction#interpreter}. */
  public VetiverModel interpreter(String... command) {
    return with(
        script instanceof RFunction r
            ? r.interpreter(command)
            : ((PythonFunction) script).interpreter(command));
  }

  @Override
  VetiverModel with(FrameFunction changed) {
    return new VetiverModel(name, version, prototype, changed);
  }

  /**
   * Scores rows on this machine, or on the executor if a Java function calls it there.
   *
   * @throws IllegalArgumentException if the columns do not fit the prototype
   */
  @Override
  public Frame apply(Frame rows) throws InterruptedException {
    check(rows.schema());
    try (ScoringRunner runner =
        new ScoringRunner(ScriptPredictor.of(script, prototype, toString()), toString(), null)) {
      return runner.score(rows, Part.ofPartition(0));
    }
  }

  @Override
  public String toString() {
    return "the model " + name + " (version " + version + ")";
  }
}
