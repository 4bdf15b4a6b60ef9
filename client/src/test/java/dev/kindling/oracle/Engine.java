package dev.kindling.oracle;

import com.google.common.io.ByteSource;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.task.Tasks;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Runs shipped functions through the executor's engine, one task at a time and with no Spark. */
final class Engine implements AutoCloseable {
  private final String connection = UUID.randomUUID().toString();
  private final Map<String, ByteSource> uploads = new ConcurrentHashMap<>();
  private final ClassLoader session =
      new ClassLoader(null) {
        @Override
        public InputStream getResourceAsStream(String name) {
          try {
            ByteSource bytes = uploads.get("classes/" + name);
            return bytes == null ? null : bytes.openStream();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  /** What the last task gave before it ended or failed. */
  final List<Frame> given = new ArrayList<>();

  Engine() {
    uploads.put("classes/" + Keeper.openMarker(connection), ByteSource.wrap(new byte[1]));
  }

  Code ship(Object function) {
    Shipment shipment =
        Shipment.of("apply", function, new Extras(List.of(), List.of(), List.of()), connection);
    shipment.artifacts().forEach(artifact -> uploads.put(artifact.name(), artifact.bytes()));
    return shipment.code();
  }

  /** The layout of rows in which those of each group lie together. */
  static Source source(Frame rows, String... keys) {
    Schema schema = rows.schema();
    List<Integer> positions = Arrays.stream(keys).map(schema::indexOf).toList();
    return new Source(schema, schema.size(), positions, positions, false);
  }

  Frame run(Job.OfTable job, Frame... batches) {
    return run(job, Arrays.stream(batches).map(Frames::unwrap).iterator());
  }

  Frame run(Job.OfTable job, Iterator<StructVector> batches) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    List<Runnable> atEnd = new ArrayList<>();
    given.clear();
    thread.setContextClassLoader(session);
    try {
      Host host = new Host(0, Path.of(System.getProperty("java.io.tmpdir")), atEnd::add);
      Tasks.run(job, Lookahead.of(() -> batches.hasNext() ? batches.next() : null), host)
          .forEachRemaining(batch -> given.add(Frames.wrap(batch)));
      return given.isEmpty() ? Frame.builder(job.output()).build() : Frame.concat(given);
    } finally {
      atEnd.forEach(Runnable::run);
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public void close() {
    Keeper.release(connection);
  }
}
