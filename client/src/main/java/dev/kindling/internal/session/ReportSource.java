package dev.kindling.internal.session;

import dev.kindling.QueryException;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.report.ReportPage;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.Payloads;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches from the driver the reports of a connection's functions. Thread-safe. */
final class ReportSource implements ReportFeed.Source {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  /** The setting by which the connections of one session learn that it has functions to hear. */
  private static final String HAS_FUNCTIONS = "kindling.hasFunctions";

  private final Transport transport;
  private final boolean sessionIsShared;
  private final Set<String> finished = ConcurrentHashMap.newKeySet();
  private volatile String connection = "";
  private volatile boolean hasFunctions;
  private volatile boolean hasAnswered;
  private volatile boolean unavailable;

  ReportSource(Transport transport, boolean sessionIsShared) {
    this.transport = transport;
    this.sessionIsShared = sessionIsShared;
  }

  /** Notes a function that has been shipped, and with it the classes that a request needs. */
  void expect(Code code) {
    connection = code.connection();
    if (sessionIsShared && !hasFunctions) {
      try {
        new SessionConf(transport).set(HAS_FUNCTIONS, "true");
      } catch (QueryException e) {
        LOG.debug("The session's other connections will not hear this function", e);
      }
    }
    hasFunctions = true;
  }

  @Override
  public Optional<ReportPage> fetch(String query, long received) {
    if (unavailable) {
      return Optional.empty();
    }
    if (!hasFunctions && new SessionConf(transport).get(HAS_FUNCTIONS).isEmpty()) {
      return Optional.of(new ReportPage(received, false, List.of()));
    }
    List<String> forgotten = List.copyOf(finished);
    var request = AnalyzePlanRequest.newBuilder();
    request.getSchemaBuilder().setPlan(Payloads.reports(connection, query, received, forgotten));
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
    if (!unavailable && (hasFunctions || hasAnswered)) {
      finished.add(query);
    }
  }
}
