package dev.kindling.internal.transport;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.Plan;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Transport} over gRPC. */
public final class GrpcTransport implements Transport {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private final RemoteSession session;
  private final Retrier retrier;
  private final Uploads uploads;
  private final String version;
  private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Thread atExit = new Thread(() -> cancel("the JVM is exiting"), "kindling-exit");

  private GrpcTransport(RemoteSession session, TimeoutPolicy policy, boolean reached) {
    this.session = session;
    this.retrier = new Retrier(session, policy);
    this.uploads = new Uploads(retrier);
    // An address where nothing speaks HTTP/2 is wrong, and waiting would not mend it.
    TimeoutPolicy opening =
        new TimeoutPolicy(reached ? policy.retry() : Duration.ZERO, policy.silence(), null);
    AnalyzePlanResponse reply =
        retrier.run(opening, attempts -> attempts.firstReply(session.calls().version()));
    session.watch().observe(reply.getServerSideSessionId());
    session.watch().markIfAnonymous(this::config);
    this.version = reply.getSparkVersion().getVersion();
    onRuntime(runtime -> runtime.addShutdownHook(atExit));
  }

  /** Connects, and fails at once if the address is wrong. */
  public static Transport open(Endpoint endpoint, TimeoutPolicy policy) {
    Thread unused = Preload.thread();
    return open(
        endpoint,
        policy,
        new GrpcChannel(endpoint, () -> new SocketConnection(endpoint), new SystemScheduler()));
  }

  static Transport open(Endpoint endpoint, TimeoutPolicy policy, GrpcChannel channel) {
    try {
      boolean reached = channel.connection().awaitFirstContact();
      Preload.thread().join();
      return new GrpcTransport(RemoteSession.of(endpoint, channel), policy, reached);
    } catch (InterruptedException e) {
      channel.close();
      Thread.currentThread().interrupt();
      throw new CancelledException("Connecting was cancelled: its thread was interrupted.");
    } catch (RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public Responses execute(Plan plan, String operationId, @Nullable Duration timeout) {
    TimeoutPolicy limits =
        timeout == null ? retrier.policy() : retrier.policy().withTimeout(timeout);
    Execution execution = new Execution(retrier, limits, plan, operationId, executions::remove);
    executions.add(execution);
    return execution;
  }

  @Override
  public AnalyzePlanResponse analyze(AnalyzePlanRequest.Builder request) {
    AnalyzePlanResponse reply = retrier.call(() -> session.calls().analyze(request));
    session.watch().observe(reply.getServerSideSessionId());
    return reply;
  }

  @Override
  public ConfigResponse config(ConfigRequest.Operation.Builder operation) {
    ConfigResponse reply = retrier.call(() -> session.calls().config(operation));
    session.watch().observe(reply.getServerSideSessionId());
    return reply;
  }

  @Override
  public void upload(List<Artifact> artifacts) {
    uploads.upload(artifacts);
  }

  @Override
  public void cancelAll() {
    cancel("cancelAll() was called");
  }

  private void cancel(String reason) {
    retrier.cancelAll(reason);
    for (Execution execution : List.copyOf(executions)) {
      execution.close();
    }
  }

  @Override
  public void close() {
    if (!closed.compareAndSet(false, true)) {
      return;
    }
    onRuntime(runtime -> runtime.removeShutdownHook(atExit));
    session.watch().close();
    cancel("its connection was closed");
    boolean interrupted = Thread.interrupted();
    try {
      if (!session.endpoint().sessionIsShared) {
        // Spark 3.5 lacks this call, and a server that is gone has no session, so any reply will
        // do.
        Duration wait = Duration.ofSeconds(5);
        session.calls().releaseSession().awaitReply(wait, wait);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } catch (ConnectionException | StatusRuntimeException e) {
      LOG.debug("The session is left to expire", e);
    } finally {
      session.channel().close();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void onRuntime(Consumer<Runtime> change) {
    try {
      change.accept(Runtime.getRuntime());
    } catch (IllegalStateException e) {
      LOG.debug("The JVM is already exiting", e);
    }
  }
}
