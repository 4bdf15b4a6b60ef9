package dev.kindling.pins;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.ScoringRunner;
import dev.kindling.internal.scoring.ScriptPredictor;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.polyglot.ScriptFunction;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a pinned model, as a function that adds its predictions to the rows. It holds the
 * model's bytes, and nothing of the board. Immutable and thread-safe.
 *
 * @serial exclude
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class VetiverModel implements FrameFunction, FunctionRunner.Opener {
  private static final long serialVersionUID = 1;

  private final String name;
  private final String version;
  private final Prototype prototype;

  /** From the prototype's columns to the predictions. */
  private final ScriptFunction script;

  VetiverModel(String name, String version, Prototype prototype, ScriptFunction script) {
    this.name = name;
    this.prototype = prototype;
    this.script = script;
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
    return with(script.with("predict_options", Frame.row("type", type)));
  }

  /** This model under another {@code Rscript} or Python, as {@link ScriptFunction#interpreter}. */
  public VetiverModel interpreter(String... command) {
    return with(script.interpreter(command));
  }

  private VetiverModel with(ScriptFunction changed) {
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

  /**
   * For Kindling's verbs.
   *
   * @hidden
   */
  @Override
  public void check(Schema input) {
    prototype.match(input, toString());
  }

  /**
   * For Kindling's verbs.
   *
   * @hidden
   */
  @Override
  public Serializable prepare(FunctionRunner.Cluster cluster) {
    return with((ScriptFunction) script.prepare(cluster));
  }

  /**
   * For Kindling's executors.
   *
   * @hidden
   */
  @Override
  public FunctionRunner open(Job.Shape shape, @Nullable Schema declared, Host host) {
    FunctionRunner worker = script.open(Job.Shape.FRAME, null, host);
    return new ScoringRunner(
        ScriptPredictor.of(worker, prototype, toString()), toString(), declared);
  }

  @Override
  public String toString() {
    return "the model " + name + " (version " + version + ")";
  }
}
