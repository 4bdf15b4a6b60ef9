package dev.kindling.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.rpc.ErrorInfo;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.AddArtifactsRequest;
import dev.kindling.internal.proto.AddArtifactsResponse;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.ExecutePlanRequest;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.ReattachExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteResponse;
import dev.kindling.internal.proto.ReleaseSessionRequest;
import dev.kindling.internal.proto.ReleaseSessionResponse;
import dev.kindling.internal.proto.SparkConnectServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** A stand-in for Spark on gRPC's in-process server. All of it runs in the caller's thread. */
final class FakeServer extends SparkConnectServiceGrpc.SparkConnectServiceImplBase
    implements AutoCloseable {
  static final TimeoutPolicy DEFAULTS =
      new TimeoutPolicy(Duration.ofMinutes(1), Duration.ofSeconds(20), null);

  final FakeScheduler clock = new FakeScheduler();
  final Endpoint endpoint = new Endpoint("fake", 1);
  final Multiset<String> calls = HashMultiset.create();
  final Map<String, FakeOperation> operations = new HashMap<>();
  final List<String> artifacts = new ArrayList<>();
  final List<InProcess> connections = new ArrayList<>();
  final Map<String, String> conf = new HashMap<>();

  /** What a call of a method gets in place of its answer, or null. Status OK means silence. */
  Function<String, StatusRuntimeException> refusal = method -> null;

  /** Empty, as on Spark 3.5, or the id of the session. */
  String serverSideId = "first";

  boolean reachable = true;
  List<ExecutePlanResponse> result = responses(3, 10);
  Duration workTime = Duration.ZERO;
  Duration analysisTime = Duration.ZERO;
  IntFunction<Status> cut = index -> null;
  int damagedUploads;
  int plansRun;

  private final String name = InProcessServerBuilder.generateName();
  private final Server server;
  private final List<Transport> opened = new ArrayList<>();

  final class InProcess implements GrpcChannel.Connection {
    private final ManagedChannel channel =
        InProcessChannelBuilder.forName(name).directExecutor().disableRetry().build();
    boolean broken;

    @Override
    public ManagedChannel channel() {
      return channel;
    }

    @Override
    public boolean awaitFirstContact() {
      return reachable;
    }

    @Override
    public boolean isBroken() {
      return broken;
    }

    @Override
    public void close() {
      channel.shutdownNow();
    }
  }

  FakeServer() {
    ServerInterceptor gate =
        new ServerInterceptor() {
          @Override
          public <Q, R> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            String method = call.getMethodDescriptor().getBareMethodName();
            calls.add(method);
            StatusRuntimeException refused = refusal.apply(method);
            if (refused == null) {
              return next.startCall(call, headers);
            }
            if (!refused.getStatus().isOk()) {
              call.close(
                  refused.getStatus(),
                  Objects.requireNonNullElseGet(refused.getTrailers(), Metadata::new));
            }
            return new ServerCall.Listener<>() {};
          }
        };
    try {
      server =
          InProcessServerBuilder.forName(name)
              .directExecutor()
              .addService(this)
              .intercept(gate)
              .build()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Transport connect() {
    Supplier<GrpcChannel.Connection> fresh =
        () -> {
          connections.add(new InProcess());
          return Iterables.getLast(connections);
        };
    opened.add(GrpcTransport.open(endpoint, DEFAULTS, new GrpcChannel(endpoint, fresh, clock)));
    return Iterables.getLast(opened);
  }

  /** Refuses the next calls of a method. */
  void refuse(String method, int times, StatusRuntimeException status) {
    AtomicInteger left = new AtomicInteger(times);
    refusal = called -> called.equals(method) && left.getAndDecrement() > 0 ? status : null;
  }

  static StatusRuntimeException sparkError(String errorClass) {
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(Status.Code.INTERNAL.value())
            .setMessage("[" + errorClass + "] The fake server says so.")
            .addDetails(Any.pack(ErrorInfo.getDefaultInstance()))
            .build());
  }

  /** Batches of one size and then the end, each with its index as its id. */
  static List<ExecutePlanResponse> responses(int batches, int bytes) {
    ByteString data = ByteString.copyFrom(new byte[bytes]);
    List<ExecutePlanResponse> all = new ArrayList<>();
    for (int i = 0; i <= batches; i++) {
      var response = ExecutePlanResponse.newBuilder().setResponseId(Integer.toString(i));
      if (i < batches) {
        response.getArrowBatchBuilder().setData(data);
      } else {
        response.setResultComplete(ExecutePlanResponse.ResultComplete.getDefaultInstance());
      }
      all.add(response.build());
    }
    return all;
  }

  /** Runs a plan, and checks that each response comes once and in order. */
  void readWhole(Transport transport, Duration perResponse) {
    List<String> ids = new ArrayList<>();
    try (Transport.Responses responses =
        transport.execute(Plan.getDefaultInstance(), UUID.randomUUID().toString(), null)) {
      for (var response = responses.next(); response != null; response = responses.next()) {
        ids.add(response.getResponseId());
        clock.pass(perResponse);
      }
    }
    assertThat(ids).isEqualTo(result.stream().map(ExecutePlanResponse::getResponseId).toList());
  }

  private static <R> void reply(StreamObserver<R> caller, R reply) {
    caller.onNext(reply);
    caller.onCompleted();
  }

  @Override
  public void analyzePlan(AnalyzePlanRequest request, StreamObserver<AnalyzePlanResponse> caller) {
    var reply = AnalyzePlanResponse.newBuilder().setServerSideSessionId(serverSideId);
    reply.getSparkVersionBuilder().setVersion("4.2.0");
    ((ServerCallStreamObserver<?>) caller).setOnCancelHandler(() -> {});
    clock.schedule(analysisTime, () -> reply(caller, reply.build()));
  }

  @Override
  public void config(ConfigRequest request, StreamObserver<ConfigResponse> caller) {
    var reply = ConfigResponse.newBuilder().setServerSideSessionId(serverSideId);
    request
        .getOperation()
        .getSet()
        .getPairsList()
        .forEach(pair -> conf.put(pair.getKey(), pair.getValue()));
    for (String key : request.getOperation().getGetOption().getKeysList()) {
      Optional.ofNullable(conf.get(key)).ifPresent(reply.addPairsBuilder().setKey(key)::setValue);
    }
    reply(caller, reply.build());
  }

  @Override
  public void executePlan(ExecutePlanRequest request, StreamObserver<ExecutePlanResponse> caller) {
    if (operations.containsKey(request.getOperationId())) {
      caller.onError(sparkError("INVALID_HANDLE.OPERATION_ALREADY_EXISTS"));
      return;
    }
    plansRun++;
    FakeOperation operation = new FakeOperation(clock, result, workTime);
    operation.cut = cut;
    operations.put(request.getOperationId(), operation);
    operation.attach((ServerCallStreamObserver<ExecutePlanResponse>) caller, 0);
  }

  @Override
  public void reattachExecute(
      ReattachExecuteRequest request, StreamObserver<ExecutePlanResponse> caller) {
    FakeOperation operation = operations.get(request.getOperationId());
    if (operation == null) {
      caller.onError(sparkError("INVALID_HANDLE.OPERATION_NOT_FOUND"));
      return;
    }
    int from = request.hasLastResponseId() ? Integer.parseInt(request.getLastResponseId()) + 1 : 0;
    operation.attach((ServerCallStreamObserver<ExecutePlanResponse>) caller, from);
  }

  @Override
  public void releaseExecute(
      ReleaseExecuteRequest request, StreamObserver<ReleaseExecuteResponse> caller) {
    var reply = ReleaseExecuteResponse.newBuilder();
    if (operations.remove(request.getOperationId()) != null) {
      reply.setOperationId(request.getOperationId());
    }
    reply(caller, reply.build());
  }

  @Override
  public void releaseSession(
      ReleaseSessionRequest request, StreamObserver<ReleaseSessionResponse> caller) {
    reply(caller, ReleaseSessionResponse.getDefaultInstance());
  }

  @Override
  public StreamObserver<AddArtifactsRequest> addArtifacts(
      StreamObserver<AddArtifactsResponse> caller) {
    List<String> names = new ArrayList<>();
    return new StreamObserver<>() {
      @Override
      public void onNext(AddArtifactsRequest request) {
        request.getBatch().getArtifactsList().forEach(artifact -> names.add(artifact.getName()));
        if (request.hasBeginChunk()) {
          names.add(request.getBeginChunk().getName());
        }
      }

      @Override
      public void onError(Throwable cancelled) {}

      @Override
      public void onCompleted() {
        boolean whole = damagedUploads-- <= 0;
        var reply = AddArtifactsResponse.newBuilder();
        names.forEach(name -> reply.addArtifactsBuilder().setName(name).setIsCrcSuccessful(whole));
        artifacts.addAll(whole ? names : List.of());
        reply(caller, reply.build());
      }
    };
  }

  @Override
  public void close() {
    refusal = method -> null;
    opened.forEach(Transport::close);
    server.shutdownNow();
  }
}
