package dev.kindling.pins;

import dev.kindling.frame.Schema;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.ScoringRunner;
import dev.kindling.internal.scoring.ScriptPredictor;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.udf.FrameFunction;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The side of a {@link VetiverModel} that Kindling's verbs and executors use. */
abstract class ModelOpener implements FunctionRunner.Opener, Serializable {
  private static final long serialVersionUID = 1;

  final String name;
  final Prototype prototype;

  /** An R or Python function from the prototype's columns to the predictions. */
  final FrameFunction script;

  ModelOpener(String name, Prototype prototype, FrameFunction script) {
    this.name = name;
    this.prototype = prototype;
    this.script = script;
  }

  abstract ModelOpener with(FrameFunction changed);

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
    return with((FrameFunction) ((FunctionRunner.Opener) script).prepare(cluster));
  }

  /**
   * For Kindling's executors.
   *
   * @hidden
   */
  @Override
  public FunctionRunner open(Job.Shape shape, @Nullable Schema declared, Host host)
      throws Exception {
    FunctionRunner worker = ((FunctionRunner.Opener) script).open(Job.Shape.FRAME, null, host);
    return new ScoringRunner(
        ScriptPredictor.of(worker, prototype, toString()), toString(), declared);
  }
}
