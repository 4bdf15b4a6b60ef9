package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.VectorBuilder;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.testing.Installed;
import dev.kindling.testing.RandomFrames;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/**
 * Any frame comes back from R and from Python as it went, but for the values that the manual lists.
 * It needs no server.
 */
@Tag("once")
class ScriptTypesIT {
  private static final Instant EARLIEST_IN_R = Instant.parse("1698-01-01T00:00:00Z");
  private static final Instant LATEST_IN_R = Instant.parse("2242-01-01T00:00:00Z");

  private record Given(Part part, Frame whole, List<Frame> sides, Stream<Frame> batches)
      implements FunctionRunner.Input {}

  /** A missing interpreter skips a property only from here. In a try it would reject that try. */
  @Provide
  Arbitrary<Frame> framesForR() {
    Installed.r();
    return frames();
  }

  @Provide
  Arbitrary<Frame> framesForPython() {
    Installed.python();
    return frames();
  }

  private static Arbitrary<Frame> frames() {
    return RandomFrames.frames(RandomFrames.types(3, true));
  }

  @Property(tries = 400, seed = "14", shrinking = ShrinkingMode.OFF)
  void rGivesBackWhatItGot(@ForAll("framesForR") Frame frame) throws Exception {
    assertIdentity(
        RFunction.of("identity").interpreter(Installed.r()), frame, ScriptTypesIT::rMayRefuse);
  }

  @Property(tries = 300, seed = "14", shrinking = ShrinkingMode.OFF)
  void pythonGivesBackWhatItGot(@ForAll("framesForPython") Frame frame) throws Exception {
    assertIdentity(
        PythonFunction.of("lambda df: df").interpreter(Installed.python()),
        frame,
        value ->
            value instanceof Duration span
                && span.equals(Duration.of(Long.MIN_VALUE, ChronoUnit.MICROS)));
  }

  private static boolean rMayRefuse(Object value) {
    Instant instant =
        value instanceof LocalDateTime time
            ? time.toInstant(ZoneOffset.UTC)
            : value instanceof Duration span
                ? Instant.EPOCH.plus(span)
                : value instanceof Instant same ? same : Instant.EPOCH;
    return instant.isBefore(EARLIEST_IN_R)
        || instant.isAfter(LATEST_IN_R)
        || (value instanceof String text && text.contains("\0"));
  }

  /**
   * Each column goes alone with nothing declared, and then all that passed go in three parts under
   * their schema.
   */
  private static <F extends FrameFunction & FunctionRunner.Opener> void assertIdentity(
      F function, Frame frame, Predicate<Object> mayRefuse) throws Exception {
    List<Column> passed = new ArrayList<>();
    for (Column column : frame.columns()) {
      try {
        assertThat(function.apply(Frame.of(column))).isEqualTo(Frame.of(column));
        passed.add(column);
      } catch (IllegalArgumentException refusal) {
        assertThat(leaves(column.values()))
            .as("%s for %s", refusal.getMessage(), column.type())
            .anyMatch(mayRefuse);
        assertThat(refusal).hasMessageContaining("column `" + column.name());
      }
    }
    if (passed.isEmpty()) {
      return;
    }
    Frame rows = Frame.of(passed);
    int third = rows.rowCount() / 3;
    List<FunctionRunner.Input> parts =
        Stream.of(
                rows.head(third),
                rows.slice(third, 2 * third),
                rows.slice(2 * third, rows.rowCount()))
            .<FunctionRunner.Input>map(
                part -> new Given(Part.ofPartition(0), part, List.of(), Stream.of()))
            .toList();
    try (FunctionRunner runner =
        function.open(Job.Shape.FRAME, rows.schema(), new Host(0, Path.of(""), end -> {}))) {
      runner.expect(parts);
      for (FunctionRunner.Input part : parts) {
        Frame result = runner.run(part).findFirst().orElseThrow();
        assertThat(
                Frames.wrap(
                    (StructVector)
                        VectorBuilder.convert(
                            Frames.unwrap(result), new DataType.Struct(rows.schema()))))
            .isEqualTo(part.whole());
      }
    }
  }

  private static Stream<Object> leaves(Object value) {
    if (value instanceof Map<?, ?> map) {
      return Stream.concat(leaves(map.keySet()), leaves(map.values()));
    }
    if (value instanceof Row row) {
      return leaves(row.values());
    }
    return value instanceof Collection<?> values
        ? values.stream().flatMap(ScriptTypesIT::leaves)
        : Stream.ofNullable(value);
  }
}
