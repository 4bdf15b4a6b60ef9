package dev.kindling.benchmarks;

import dev.kindling.ArrowIpc;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.Frames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The codec and the builders on one batch of five columns, in nanoseconds for each row. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(FrameBenchmark.ROWS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class FrameBenchmark {
  static final int ROWS = 10_000;

  @Param({"numbers", "mixed"})
  public String shape = "";

  private Frame frame = Frame.of();
  private List<Object[]> rows = List.of();
  private byte[] arrow = {};

  private final Blocks blocks = new Blocks();

  @Setup
  public void prepare() throws IOException {
    frame = KindlingContender.local(ROWS);
    if (shape.equals("mixed")) {
      frame =
          frame
              .with(
                  Column.of(
                      "a",
                      IntStream.range(0, ROWS)
                          .mapToObj(i -> i % 10 == 0 ? null : "text " + i)
                          .toList()))
              .with(
                  Column.of(
                      "b",
                      IntStream.range(0, ROWS)
                          .mapToObj(i -> i % 7 == 0 ? null : List.of(i, i))
                          .toList()));
    }
    rows = frame.rows().stream().map(row -> row.values().toArray()).toList();
    arrow = encodeArrow();
  }

  @Benchmark
  public byte[] encodeArrow() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream(arrow.length);
    ArrowIpc.write(frame, out);
    return out.toByteArray();
  }

  @Benchmark
  public Object decodeArrow() {
    return ArrowReader.of(ByteBuffer.wrap(arrow), frame.schema()).next();
  }

  @Benchmark
  public Frame buildByRows() {
    FrameBuilder builder = Frame.builder(frame.schema());
    rows.forEach(builder::add);
    return builder.build();
  }

  @Benchmark
  public Frame concatHalves() {
    return Frame.concat(List.of(frame.head(ROWS / 2), frame.slice(ROWS / 2, ROWS)));
  }

  @Benchmark
  public Object packAndUnpack() {
    return blocks.unpack(frame.schema(), List.of(blocks.pack(Frames.unwrap(frame), 0, ROWS)));
  }
}
