package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.udf.BatchFunction;
import dev.kindling.udf.CogroupFunction;
import dev.kindling.udf.FrameFunction;
import java.util.List;
import java.util.stream.Stream;

/** The {@link FunctionRunner} of each of Java's shapes. */
final class JavaRunners {
  private JavaRunners() {}

  static FunctionRunner open(Object function, Job.OfFunction job, Host host) throws Exception {
    if (function instanceof FunctionRunner.Opener opener) {
      return opener.open(job.shape(), job.declared(), host);
    }
    return switch (job.shape()) {
      case FRAME -> input -> Stream.of(((FrameFunction) function).apply(input.whole()));
      case FRAME_WITH_PART ->
          input ->
              Stream.of(((FrameFunction.WithPart) function).apply(input.whole(), input.part()));
      case BATCHES -> input -> ((BatchFunction) function).apply(input.batches());
      case BATCHES_WITH_PART ->
          input -> ((BatchFunction.WithPart) function).apply(input.batches(), input.part());
      case COGROUP ->
          input -> {
            List<Frame> sides = input.sides();
            return Stream.of(
                ((CogroupFunction) function).apply(sides.get(0), sides.get(1), input.part()));
          };
    };
  }
}
