package dev.kindling.benchmarks;

import dev.kindling.internal.connect.Settings;
import dev.kindling.internal.connect.Targets;
import dev.kindling.internal.transport.GrpcTransport;
import dev.kindling.internal.transport.TimeoutPolicy;
import dev.kindling.internal.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;

/** The least that a collect can cost: it receives the server's stream and drops it. */
public final class FloorContender {
  private FloorContender() {}

  /** See {@link Contender}. Its answer is the number of rows. */
  public static void main(String[] arguments) throws IOException {
    Transport transport =
        GrpcTransport.open(
            Targets.resolve(new Settings()),
            new TimeoutPolicy(Duration.ofMinutes(1), Duration.ofMinutes(1), null));
    var plan = dev.kindling.internal.proto.Plan.newBuilder();
    plan.getRootBuilder().getSqlBuilder().setQuery(arguments[1]);
    Contender.serve(
        () -> {
          double rows = 0;
          try (Transport.Responses responses =
              transport.execute(plan.build(), UUID.randomUUID().toString(), null)) {
            for (var response = responses.next(); response != null; response = responses.next()) {
              rows +=
                  response.getArrowBatch().getChunkIndex() == 0
                      ? (double) response.getArrowBatch().getRowCount()
                      : 0;
            }
          }
          return rows;
        });
  }
}
