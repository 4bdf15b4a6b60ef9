package dev.kindling.polyglot;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.polyglot.DirectCalls;
import dev.kindling.internal.polyglot.PackageSender;
import dev.kindling.internal.polyglot.Script;
import dev.kindling.internal.polyglot.ScriptRunner;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.udf.BatchFunction;
import dev.kindling.udf.CogroupFunction;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function in R or in Python. Immutable and thread-safe. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public abstract sealed class ScriptFunction
    implements FrameFunction, BatchFunction, CogroupFunction, FunctionRunner.Opener
    permits RFunction, PythonFunction {
  private static final long serialVersionUID = 1;

  final Script script;

  ScriptFunction(Script script) {
    this.script = script;
  }

  /**
   * Runs the function on this machine, or on the executor if a Java function calls it there.
   *
   * @throws ScriptException if the script fails, or its interpreter ends
   * @throws IllegalArgumentException if the function cannot run here, or a value cannot pass
   *     exactly
   */
  @Override
  public Frame apply(Frame frame) throws InterruptedException {
    return apply(frame, Part.ofPartition(0));
  }

  /** As {@link #apply(Frame)}, for a function that takes its group's key. */
  public Frame apply(Frame frame, Part part) throws InterruptedException {
    return DirectCalls.whole(script, List.of(frame), part);
  }

  /** As {@link #apply(Frame)}, on the two frames of a cogroup. */
  @Override
  public Frame apply(Frame left, Frame right, Part part) throws InterruptedException {
    return DirectCalls.whole(script, List.of(left, right), part);
  }

  /** As {@link #apply(Frame)}, on batches. The result is lazy: read it to its end, or close it. */
  @Override
  public Stream<Frame> apply(Stream<Frame> batches) throws InterruptedException {
    return DirectCalls.batches(script, batches);
  }

  /**
   * For Kindling's executors.
   *
   * @hidden
   */
  @Override
  public FunctionRunner open(Job.Shape shape, @Nullable Schema declared, Host host) {
    return new ScriptRunner(script, shape, declared, host.cancelled());
  }

  /**
   * For Kindling's verbs.
   *
   * @hidden
   */
  @Override
  public Serializable prepare(FunctionRunner.Cluster cluster) {
    return of(PackageSender.prepare(script, cluster));
  }

  /**
   * This function with a value, which is a global variable and fills the parameter of its name. It
   * is copied now, and travels as data. Text is masked in what the function prints and throws.
   *
   * @param value whatever a frame's cell holds, a collection, a map, a record, a frame, or the
   *     {@link Path} of a file or folder, for which the function gets the path of a copy
   */
  public abstract ScriptFunction with(String name, @Nullable Object value);

  /** This function under another interpreter, with any options. */
  public abstract ScriptFunction interpreter(String... command);

  abstract ScriptFunction of(Script changed);

  /** The script's name and the names of its values, but never the values. */
  @Override
  public String toString() {
    return script.toString();
  }
}
