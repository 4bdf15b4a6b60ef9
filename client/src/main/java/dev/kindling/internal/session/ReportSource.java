package dev.kindling.internal.session;

import dev.kindling.QueryException;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.report.ReportPage;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.Payloads;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches from the driver the reports of a connection's functions. Thread-safe. */
final class ReportSource implements ReportFeed.Source {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private final Transport transport;
  private final Set<String> finished = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String connection;
  private volatile boolean hasAnswered;
  private volatile boolean unavailable;

  ReportSource(Transport transport) {
    this.transport = transport;
  }

  /** Takes the name under which the connection's functions report. */
  void listenTo(String name) {
    connection = name;
  }

  @Override
  public Optional<ReportPage> fetch(String query, long received) {
    if (unavailable) {
      return Optional.empty();
    }
    List<String> forgotten = List.copyOf(finished);
    var request = AnalyzePlanRequest.newBuilder();
    request
        .getSchemaBuilder()
        .setPlan(Payloads.reports(Objects.requireNonNull(connection), query, received, forgotten));
    Optional<ReportPage> page = Optional.empty();
    try {
      page =
          transport.analyze(request).getSchema().getSchema().getStruct().getFieldsList().stream()
              .findFirst()
              .flatMap(column -> ReportPage.parse(column.getName()));
    } catch (QueryException e) {
      if (hasAnswered) {
        throw e;
      }
      LOG.debug("The request for the functions' reports failed", e);
    }
    if (page.isPresent()) {
      hasAnswered = true;
      forgotten.forEach(finished::remove);
    } else {
      unavailable = true;
      LOG.info("This server gives functions no way back: their output stays in its own log.");
    }
    return page;
  }

  /** The driver is told with the next request, which saves one for each query. */
  @Override
  public void forget(String query) {
    if (!unavailable) {
      finished.add(query);
    }
  }
}
