package dev.kindling.internal.scoring;

import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.polyglot.ScriptFunction;
import dev.kindling.udf.Part;
import java.util.List;
import java.util.stream.Stream;

/** A model in an R or Python function, which gets only the columns of its prototype. */
public final class ScriptPredictor {
  private ScriptPredictor() {}

  private record Rows(Frame whole, Part part) implements FunctionRunner.Input {
    @Override
    public List<Frame> sides() {
      return List.of(whole);
    }

    @Override
    public Stream<Frame> batches() {
      return Stream.of(whole);
    }
  }

  /** For a direct call. */
  public static Predictor of(ScriptFunction script, Prototype prototype, String model) {
    return (rows, part, wanted) -> script.apply(prototype.select(rows, model), part);
  }

  /** For a task, whose runner keeps one worker and hears of a cancellation. */
  public static Predictor of(FunctionRunner script, Prototype prototype, String model) {
    return new Predictor() {
      @Override
      public Frame predict(Frame rows, Part part, List<Field> wanted) throws InterruptedException {
        Rows input = new Rows(prototype.select(rows, model), part);
        try {
          return script.run(input).findFirst().orElseThrow();
        } catch (InterruptedException | RuntimeException e) {
          throw e;
        } catch (Exception e) {
          // The interface allows any exception, but R and Python functions throw no other.
          throw new IllegalStateException(e);
        }
      }

      @Override
      public void close() {
        script.close();
      }
    };
  }
}
