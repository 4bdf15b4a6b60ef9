package dev.kindling.internal.session;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.driver.DriverCall;
import dev.kindling.internal.driver.DriverTask;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.ship.Contents;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.wire.ActionWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs tasks on the server's driver. Spark's optimizer evaluates a projection of local rows itself,
 * so a {@code reflect} call over one row runs there, with no job. Thread-safe.
 */
public final class DriverTasks {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Supplier<List<Transport.Artifact>> CLASSES =
      Suppliers.memoize(() -> DriverCall.classes().stream().map(DriverTasks::artifact).toList());

  private final QueryRunner queries;
  private final Transport transport;
  private final ActionWriter writer;
  private volatile boolean hasAnswered;
  private volatile boolean unavailable;

  DriverTasks(QueryRunner queries, Transport transport, ActionWriter writer) {
    this.queries = queries;
    this.transport = transport;
    this.writer = writer;
  }

  /**
   * The result, or nothing if this server runs no such task or this one could not do its work.
   *
   * @throws IllegalArgumentException if the task declines
   */
  public <T> Optional<T> attempt(DriverTask<T> task) {
    if (unavailable) {
      return Optional.empty();
    }
    DriverCall.Reply reply;
    try {
      reply = send(task);
    } catch (QueryException e) {
      if (hasAnswered) {
        throw e;
      }
      // A server on an older Java cannot load the classes, and shared compute forbids reflect.
      reply =
          new DriverCall.Reply(null, DriverCall.Status.UNAVAILABLE, String.valueOf(e.getMessage()));
    }
    return switch (reply.status()) {
      case DONE, REFUSED -> Optional.of(value(reply));
      case UNAVAILABLE, FAILED -> {
        unavailable = reply.status() == DriverCall.Status.UNAVAILABLE;
        LOG.atLevel(unavailable ? Level.DEBUG : Level.INFO)
            .log("Going on without the driver's help with files: {}", reply.problem());
        yield Optional.empty();
      }
    };
  }

  /**
   * The result of a task on a server that is known to run them.
   *
   * @throws IllegalArgumentException if the task declines or fails
   */
  public <T> T run(DriverTask<T> task) {
    return value(send(task));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The task decides the type.
  private static <T> T value(DriverCall.Reply reply) {
    if (reply.status() != DriverCall.Status.DONE) {
      throw new IllegalArgumentException(
          reply.problem()
              + (reply.status() == DriverCall.Status.REFUSED ? "" : "\n  Nothing was written."));
    }
    return (T) Objects.requireNonNull(reply.value());
  }

  /** The task goes as data, which no plan's text shows, since options may hold credentials. */
  private DriverCall.Reply send(DriverTask<?> task) {
    transport.upload(CLASSES.get());
    Plan request =
        LocalData.plan(Frames.unwrap(Frame.row("task", DriverCall.encode(task))), transport);
    String call =
        "reflect('%s', 'call', %s)".formatted(DriverCall.class.getName(), Action.Rows.input(0));
    Frame answer =
        queries.collectQuietly(
            writer
                .rows(new Action.Rows(request, 1, List.of(new Action.SqlColumn("reply", call))))
                .plan());
    hasAnswered = true;
    return (DriverCall.Reply) DriverCall.decode(String.valueOf(answer.column(0).get(0)));
  }

  /** Class files, unlike a jar, do not make each executor rebuild the session's class loader. */
  static Transport.Artifact artifact(Class<?> type) {
    String file = type.getName().replace('.', '/') + ".class";
    try (InputStream in = Objects.requireNonNull(type.getResourceAsStream("/" + file))) {
      return Contents.artifact("classes/" + file, ByteString.readFrom(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
