package dev.kindling.internal.vector;

import dev.kindling.frame.Frame;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets Kindling's own packages move between a frame and its vectors, with no copy. */
public final class Frames {
  private record Access(Function<StructVector, Frame> wrap, Function<Frame, StructVector> unwrap) {}

  private static volatile @Nullable Access access;

  private Frames() {}

  /** Called by {@link Frame} as it is initialized. */
  public static void install(
      Function<StructVector, Frame> wrap, Function<Frame, StructVector> unwrap) {
    access = new Access(wrap, unwrap);
  }

  public static Frame wrap(StructVector data) {
    return access().wrap().apply(data);
  }

  public static StructVector unwrap(Frame frame) {
    return access().unwrap().apply(frame);
  }

  private static Access access() {
    if (access == null) {
      Frame unused = Frame.of();
    }
    return Objects.requireNonNull(access);
  }
}
