package dev.kindling.internal.ship;

import com.google.protobuf.ByteString;
import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Entry;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The values that travel with a function, serialized.
 *
 * @param statics the static fields that it reads
 * @param mutableStatics whether running it could change those
 * @param closure the function and all that it captured
 */
record Capture(ByteString statics, boolean mutableStatics, ByteString closure) {
  /**
   * Each object that is written may reach more code, and that code may read more fields. So this
   * writes again until a pass finds nothing new, which the first mostly does.
   */
  static Capture of(Object function, Reach reach) throws IOException {
    List<Object> early = new ArrayList<>();
    ValueStream.lambdaOf(function)
        .ifPresent(
            lambda -> {
              reach.lambda(lambda);
              early.addAll(ValueStream.capturedBy(lambda));
            });
    while (true) {
      reach.settle();
      int known = reach.statics().count();
      List<Statics.Value> values = reach.statics().values();
      ValueStream statics = ValueStream.open(reach, List.of());
      for (Statics.Value value : values) {
        String field = value.field().getName();
        statics.write(
            value.recomputed()
                ? new Entry.Recompute(value.owner(), field)
                : new Entry.Assign(value.owner(), field, value.target(), value.value()),
            "static field "
                + value.owner().replaceFirst("^REPL\\.\\$JShell\\$\\w+", "jshell")
                + "."
                + field,
            value.value());
      }
      ValueStream closure = ValueStream.open(reach, values);
      // A lambda that is held by an object which it captures can be read only if that object is
      // first.
      closure.write(new ArrayList<>(early), "the function", function);
      closure.write(new Entry.Root(function), "the function", function);
      Capture capture =
          new Capture(
              statics.finish(),
              reach.statics().areWritten() || !values.stream().allMatch(Capture::isImmutable),
              closure.finish());
      reach.settle();
      if (reach.statics().count() == known && statics.isComplete() && closure.isComplete()) {
        return capture;
      }
    }
  }

  private static boolean isImmutable(Statics.Value field) {
    Object value = field.value();
    return field.target() == null
        && (value == null
            || field.recomputed()
            || ValueStream.isValue(value)
            || value instanceof Frame
            || value instanceof PerExecutor);
  }
}
