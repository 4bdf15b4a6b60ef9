package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteSource;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.internal.transport.Transport;
import dev.kindling.udf.Scalar;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One connection's executor with no Spark: it takes a shipment's uploads, and loads functions from
 * them alone, in loaders that see nothing of the tests' class path.
 */
final class Cluster implements AutoCloseable {
  private final Map<String, ByteSource> uploads = new ConcurrentHashMap<>();
  private final AtomicLong nanos = new AtomicLong();
  private final CodeStore store;
  private final Extras extras;

  Cluster(Class<?>... named) {
    this(new Extras(List.of(named), List.of(), List.of()));
  }

  Cluster(Extras extras) {
    this.extras = extras;
    ClassLoader session =
        new ClassLoader(null) {
          @Override
          public InputStream getResourceAsStream(String name) {
            try {
              return uploads.get("classes/" + name).openStream();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    store =
        new CodeStore(
            Path.of(System.getProperty("java.io.tmpdir"), "kindling-oracle-" + UUID.randomUUID()),
            session,
            nanos::get);
  }

  Shipment pack(Object function) {
    Shipment shipment = Shipment.of("apply", function, extras, "test");
    for (Transport.Artifact artifact : shipment.artifacts()) {
      uploads.put(artifact.name(), artifact.bytes());
    }
    return shipment;
  }

  Code ship(Scalar.Of1<Object> function) {
    return pack(function).code();
  }

  /** A task that holds its copy of a function until it is closed. */
  final class Task implements AutoCloseable {
    private final CodeStore.Lease lease;

    private Task(Code code) throws Exception {
      lease = store.lease(code);
    }

    @SuppressWarnings("unchecked")
    Object call(Object argument) throws Exception {
      Thread thread = Thread.currentThread();
      ClassLoader before = thread.getContextClassLoader();
      thread.setContextClassLoader(lease.loader());
      try {
        return ((Scalar.Of1<Object>) lease.function()).apply(argument);
      } finally {
        thread.setContextClassLoader(before);
      }
    }

    CodeStore.Lease lease() {
      return lease;
    }

    @Override
    public void close() {
      lease.close();
    }
  }

  Task start(Code code) throws Exception {
    return new Task(code);
  }

  Object run(Code code) throws Exception {
    try (Task task = start(code)) {
      return task.call(1L);
    }
  }

  Object run(Scalar.Of1<Object> function) throws Exception {
    return run(ship(function));
  }

  CodeStore store() {
    return store;
  }

  void pass(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  @Override
  public void close() {
    try {
      assertThat(store.retireIfIdleFor(Duration.ZERO)).as("no task is left running").isTrue();
      store.close();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
