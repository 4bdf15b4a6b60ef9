package dev.kindling.internal.transport;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.ReleaseSessionRequest;
import dev.kindling.internal.proto.ReleaseSessionResponse;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Transport} over gRPC. */
public final class GrpcTransport implements Transport {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private final SessionState session;
  private final Uploads uploads;
  private final String version;
  private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Thread atExit = new Thread(() -> cancel("the JVM is exiting"), "kindling-exit");

  private GrpcTransport(SessionState session) {
    this.session = session;
    this.uploads = new Uploads(session);
    this.version = session.open();
    onRuntime(runtime -> runtime.addShutdownHook(atExit));
  }

  /** Connects, and fails at once if the address is wrong. */
  public static Transport open(Endpoint endpoint, Patience patience) {
    Thread preload = Preload.thread();
    Link link = new Link(endpoint);
    try {
      link.awaitFirstContact();
      preload.join();
      return new GrpcTransport(new SessionState(endpoint, link, patience));
    } catch (InterruptedException e) {
      link.close();
      Thread.currentThread().interrupt();
      throw new CancelledException("Connecting was cancelled: its thread was interrupted.");
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public Responses execute(Plan plan) {
    Execution execution = new Execution(session, plan, executions::remove);
    executions.add(execution);
    return execution;
  }

  @Override
  public AnalyzePlanResponse analyze(AnalyzePlanRequest.Builder request) {
    AnalyzePlanResponse reply =
        session.run(attempts -> attempts.reply(attempts.watch(session.analyze(request))));
    session.observe(reply.getServerSideSessionId());
    return reply;
  }

  @Override
  public ConfigResponse config(ConfigRequest.Operation.Builder operation) {
    ConfigResponse reply =
        session.run(attempts -> attempts.reply(attempts.watch(session.config(operation))));
    session.observe(reply.getServerSideSessionId());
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
    session.cancelAll(reason);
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
    session.close();
    cancel("its connection was closed");
    boolean interrupted = Thread.interrupted();
    try {
      var request =
          ReleaseSessionRequest.newBuilder()
              .setSessionId(session.id())
              .setUserContext(session.user())
              .setClientType(session.clientType());
      Duration wait = Duration.ofSeconds(5);
      // Spark 3.5 has no such call, and a server that is gone has no session: the reply is no
      // matter.
      Call.of(
              session.link(),
              Methods.unary("ReleaseSession", ReleaseSessionResponse.parser()),
              request.build())
          .awaitReply(wait, wait);
    } catch (InterruptedException e) {
      interrupted = true;
    } catch (ConnectionException | StatusRuntimeException e) {
      LOG.debug("The session is left to expire", e);
    } finally {
      session.link().close();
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
