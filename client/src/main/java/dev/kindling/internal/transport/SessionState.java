package dev.kindling.internal.transport;

import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.KindlingException;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.UserContext;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who this client is to the server, whether the server still knows it, and its work in flight. */
final class SessionState implements Attempts.Channel {
  private static final String MARKER = "kindling.session";

  private final Endpoint endpoint;
  private final Link link;
  private final Patience patience;
  private final UserContext user;
  private final String clientType;
  private final Set<Attempts> running = ConcurrentHashMap.newKeySet();
  private final ThreadLocal<Boolean> explaining = ThreadLocal.withInitial(() -> false);
  private volatile String serverSideId = "";
  private volatile boolean marked;
  private volatile boolean hasCode;
  private volatile @Nullable ConnectionException ended;

  SessionState(Endpoint endpoint, Link link, Patience patience) {
    this.endpoint = endpoint;
    this.link = link;
    this.patience = patience;
    this.user =
        UserContext.newBuilder().setUserId(endpoint.userId).setUserName(endpoint.userId).build();
    this.clientType =
        (endpoint.userAgent
                + " kindling/"
                + Version.current()
                + " jvm/"
                + Runtime.version().feature())
            .strip();
  }

  @Override
  public Link link() {
    return link;
  }

  @Override
  public Endpoint endpoint() {
    return endpoint;
  }

  @Override
  public boolean hasCode() {
    return hasCode;
  }

  void noteCode() {
    hasCode = true;
  }

  String id() {
    return endpoint.sessionId;
  }

  UserContext user() {
    return user;
  }

  String clientType() {
    return clientType;
  }

  /** The id by which Spark 4 tells this session from a new one of the same name. */
  Optional<String> serverSideId() {
    return serverSideId.isEmpty() ? Optional.empty() : Optional.of(serverSideId);
  }

  /** Asks for the version, and so opens the session. A network fault is not retried here. */
  String open() {
    Attempts attempts = new Attempts(this, new Patience(Duration.ZERO, patience.silence(), null));
    AnalyzePlanResponse reply = retry(attempts, () -> attempts.reply(attempts.watch(probe())));
    observe(reply.getServerSideSessionId());
    if (serverSideId.isEmpty()) {
      // Spark 3.5 makes a new session without a word, so this one gets a mark that a new one lacks.
      var mark =
          ConfigRequest.Set.newBuilder()
              .addPairs(
                  dev.kindling.internal.proto.KeyValue.newBuilder().setKey(MARKER).setValue(id()));
      run(
          again ->
              again.reply(again.watch(config(ConfigRequest.Operation.newBuilder().setSet(mark)))));
      marked = true;
    }
    return reply.getSparkVersion().getVersion();
  }

  @Override
  public Call<AnalyzePlanRequest, AnalyzePlanResponse> probe() {
    return analyze(
        AnalyzePlanRequest.newBuilder()
            .setSparkVersion(AnalyzePlanRequest.SparkVersion.getDefaultInstance()));
  }

  Call<AnalyzePlanRequest, AnalyzePlanResponse> analyze(AnalyzePlanRequest.Builder request) {
    request.setSessionId(id()).setUserContext(user).setClientType(clientType);
    serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return Call.of(
        link, Methods.unary("AnalyzePlan", AnalyzePlanResponse.parser()), request.build());
  }

  Call<ConfigRequest, ConfigResponse> config(ConfigRequest.Operation.Builder operation) {
    var request =
        ConfigRequest.newBuilder()
            .setSessionId(id())
            .setUserContext(user)
            .setClientType(clientType)
            .setOperation(operation);
    serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return Call.of(link, Methods.unary("Config", ConfigResponse.parser()), request.build());
  }

  /** Runs work that is safe to repeat until it succeeds, or fails for good. */
  <T> T run(Function<Attempts, T> work) {
    Attempts attempts = begin();
    try {
      return retry(
          attempts,
          () -> {
            confirm(attempts);
            return work.apply(attempts);
          });
    } finally {
      end(attempts);
    }
  }

  private <T> T retry(Attempts attempts, Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (StatusRuntimeException fault) {
        backOff(attempts, fault);
      }
    }
  }

  /** Waits before the next try, or throws what the fault means to the user. */
  void backOff(Attempts attempts, StatusRuntimeException fault) {
    if (Faults.isSessionLost(fault)) {
      throw lost();
    }
    try {
      attempts.backOff(fault);
    } catch (StatusRuntimeException last) {
      throw Errors.explain(last, this);
    }
  }

  /** Asks the server for more about an error, unless this thread is already doing so. */
  <T> Optional<T> askAboutError(Supplier<T> question) {
    if (explaining.get()) {
      return Optional.empty();
    }
    explaining.set(true);
    try {
      return Optional.of(question.get());
    } catch (KindlingException e) {
      return Optional.empty();
    } finally {
      explaining.remove();
    }
  }

  /** On Spark 3.5, makes sure that the session is still the one that was opened. */
  void confirm(Attempts attempts) {
    if (marked) {
      var get =
          ConfigRequest.Operation.newBuilder()
              .setGetOption(ConfigRequest.GetOption.newBuilder().addKeys(MARKER));
      if (!attempts.reply(attempts.watch(config(get))).getPairs(0).hasValue()) {
        throw lost();
      }
    }
  }

  void observe(String reportedId) {
    if (serverSideId.isEmpty()) {
      serverSideId = reportedId;
    } else if (!reportedId.isEmpty() && !reportedId.equals(serverSideId)) {
      throw lost();
    }
  }

  Attempts begin() {
    Attempts attempts = new Attempts(this, patience);
    running.add(attempts);
    ConnectionException reason = ended;
    if (reason != null) {
      running.remove(attempts);
      throw new ConnectionException(reason.reason(), Objects.toString(reason.getMessage()));
    }
    return attempts;
  }

  void end(Attempts attempts) {
    running.remove(attempts);
    attempts.cancel("its result was closed");
  }

  void cancelAll(String reason) {
    running.forEach(attempts -> attempts.cancel(reason));
  }

  /** Refuses all later work. */
  void close() {
    ended =
        new ConnectionException(Reason.CLOSED, "This connection to " + endpoint + " is closed.");
  }

  private ConnectionException lost() {
    ConnectionException lost =
        new ConnectionException(
            Reason.SESSION_LOST,
            "The Spark session at "
                + endpoint
                + " is gone: the server restarted, or the session expired."
                + "\n  Its views, settings and uploads went with it. Connect again; functions ship themselves anew.");
    ended = lost;
    return lost;
  }
}
