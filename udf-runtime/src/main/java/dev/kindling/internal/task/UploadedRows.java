package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.ShippedLoader;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.Frames;
import dev.kindling.udf.BatchFunction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns the numbers of uploaded blocks into their rows. The blocks lie on the driver's disk, and
 * each executor fetches its own, so no heap holds more than one of them for a task.
 */
public final class UploadedRows implements BatchFunction {
  private static final long serialVersionUID = 1;

  private final Schema schema;
  private final Blob[] blocks;

  public UploadedRows(Schema schema, List<Blob> blocks) {
    this.schema = schema;
    this.blocks = blocks.toArray(Blob[]::new);
  }

  @Override
  public Stream<Frame> apply(Stream<Frame> numbers) {
    ShippedLoader loader = (ShippedLoader) Thread.currentThread().getContextClassLoader();
    long[] own = numbers.flatMapToLong(frame -> Arrays.stream(frame.longs("id"))).toArray();
    return Arrays.stream(own).mapToObj(number -> read(blocks[(int) number], loader));
  }

  private Frame read(Blob block, ShippedLoader loader) {
    try (InputStream in = loader.open(block)) {
      return Frames.wrap(new Blocks().unpack(schema, List.of(in.readAllBytes())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
