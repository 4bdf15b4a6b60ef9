package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.Spark;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.write.WriteOracle.Mode;
import dev.kindling.local.LocalSpark;
import io.grpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Cuts a client off before each step of a write, and after each with its reply lost. The target
 * must then hold the old rows or the new, as the error says, and the next write must work.
 */
final class WriteFaults {
  private static final String COLUMNS = "id long, n long, day string";

  private WriteFaults() {}

  static void check(LocalSpark server, Spark reader, String format, Target target, Mode... modes)
      throws IOException {
    check(server, reader, writer -> {}, format, target, modes);
  }

  /** As the other, with a step that prepares the writer's session. */
  static void check(
      LocalSpark server,
      Spark reader,
      Consumer<Spark> prepare,
      String format,
      Target target,
      Mode... modes)
      throws IOException {
    try (target;
        Gateway gateway = new Gateway(server);
        Spark spark = Spark.connect(gateway.url())) {
      prepare.accept(spark);
      Frame held = Frame.builder(COLUMNS).add(1, 0, "a").add(2, 0, "b").build();
      target.write(reader.copyTo(held).write().format(format).partitionBy("day"));
      long round = 0;
      for (Mode mode : modes) {
        boolean finished = false;
        for (int fault = 0; !finished; fault++) {
          round++;
          Frame given =
              Frame.builder(COLUMNS)
                  .add(mode == Mode.APPEND ? 100 + round : 2, round, "b")
                  .add(200 + round, round, "c")
                  .build();
          Frame after = mode.apply(held, given, "day");
          List<Frame> allowed = List.of(after);
          cutOff(gateway, fault);
          try {
            target.write(mode.of(spark.copyTo(given).write()));
            finished = true;
            assertThat(fault).as("steps of %s", mode).isGreaterThan(3);
          } catch (ConnectionException e) {
            assertThat(e)
                .hasMessageMatching("(?s).*(Nothing was written|The outcome is unknown).*");
            allowed =
                e.getMessage().contains("Nothing was written")
                    ? List.of(held)
                    : List.of(held, after);
          }
          Frame found = target.read(format, held.schema()).collect();
          assertThat(texts(found))
              .as("%s, fault %d", mode, fault)
              .isIn(allowed.stream().map(WriteFaults::texts).toList());
          held = found;
        }
      }
    }
  }

  /**
   * Cancels an overwrite of a table as each of its steps is sent, and as its first reply comes. No
   * staging table may be left in the given schema, which starts empty.
   */
  static void checkCancelling(LocalSpark server, Spark reader, String schema) throws IOException {
    String table = schema + ".t";
    reader.sql("create table " + table + " using parquet as select 0L id");
    Thread writer = Thread.currentThread();
    try (Gateway gateway = new Gateway(server);
        Spark spark = Spark.connect(gateway.url())) {
      boolean struck = true;
      for (int fault = 0; struck; fault++) {
        AtomicInteger steps = new AtomicInteger();
        AtomicBoolean armed = new AtomicBoolean(true);
        int last = fault / 2 + 1;
        boolean early = fault % 2 == 0;
        Runnable cancel =
            () -> {
              synchronized (armed) {
                if (steps.get() == last && armed.getAndSet(false)) {
                  writer.interrupt();
                }
              }
            };
        gateway.gate =
            (method, headers) -> {
              if (method.equals("ExecutePlan") && steps.incrementAndGet() > 0 && early) {
                cancel.run();
              }
            };
        gateway.responses =
            (method, message) -> {
              cancel.run();
              return message;
            };
        try {
          spark.range(1).write().overwrite().table(table);
        } catch (CancelledException e) {
          assertThat(e).hasMessageMatching("(?s).*(Nothing was written|The outcome is unknown).*");
        }
        synchronized (armed) {
          struck = !armed.getAndSet(false);
          Thread.interrupted();
        }
        assertThat(reader.sql("show tables in " + schema).collect().column(1).values())
            .as("fault %d", fault)
            .containsExactly("t");
        assertThat(struck || fault > 6).as("the write has several steps").isTrue();
      }
    }
  }

  /** An even fault stops the step before the server has it, and an odd one once it has ended. */
  private static void cutOff(Gateway gateway, int fault) {
    AtomicInteger steps = new AtomicInteger();
    int last = fault / 2 + 1;
    gateway.gate =
        (method, headers) -> {
          int step = method.equals("ExecutePlan") ? steps.incrementAndGet() : steps.get();
          boolean passes =
              step < last || (step == last && fault % 2 == 1 && method.equals("ExecutePlan"));
          if (!passes) {
            throw Status.PERMISSION_DENIED.asRuntimeException();
          }
        };
    gateway.responses =
        (method, message) -> steps.get() >= last && method.equals("ExecutePlan") ? null : message;
  }

  private static List<String> texts(Frame frame) {
    return frame.rows().stream().map(Object::toString).sorted().toList();
  }
}
