package dev.kindling.internal.transport;

import static io.grpc.MethodDescriptor.MethodType.CLIENT_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.AddArtifactsRequest;
import dev.kindling.internal.proto.AddArtifactsResponse;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.ExecutePlanRequest;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.FetchErrorDetailsRequest;
import dev.kindling.internal.proto.FetchErrorDetailsResponse;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.ReattachExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteResponse;
import dev.kindling.internal.proto.ReleaseSessionRequest;
import dev.kindling.internal.proto.ReleaseSessionResponse;
import dev.kindling.internal.proto.UserContext;
import io.grpc.MethodDescriptor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts the server's RPCs in the name of one session. Thread-safe. */
final class SessionCalls {
  private static final int CHUNK_BYTES = 2 << 20;

  private final Endpoint endpoint;
  private final GrpcChannel channel;
  private final SessionWatch watch;
  private final UserContext user;
  private final String clientType;

  SessionCalls(Endpoint endpoint, GrpcChannel channel, SessionWatch watch) {
    this.endpoint = endpoint;
    this.channel = channel;
    this.watch = watch;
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

  /** A call that a live server answers at once. */
  RpcCall<?, AnalyzePlanResponse> version() {
    return analyze(
        AnalyzePlanRequest.newBuilder()
            .setSparkVersion(AnalyzePlanRequest.SparkVersion.getDefaultInstance()));
  }

  RpcCall<?, AnalyzePlanResponse> analyze(AnalyzePlanRequest.Builder request) {
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    watch.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return unary("AnalyzePlan", request, AnalyzePlanResponse.parser());
  }

  RpcCall<?, ConfigResponse> config(ConfigRequest.Operation.Builder operation) {
    var request = ConfigRequest.newBuilder().setOperation(operation);
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    watch.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return unary("Config", request, ConfigResponse.parser());
  }

  RpcCall<?, ExecutePlanResponse> execute(String operationId, Plan plan, ReplyBuffers buffers) {
    var request = ExecutePlanRequest.newBuilder().setOperationId(operationId).setPlan(plan);
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    watch.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    request.addRequestOptionsBuilder().getReattachOptionsBuilder().setReattachable(true);
    request
        .addRequestOptionsBuilder()
        .getResultChunkingOptionsBuilder()
        .setAllowArrowBatchChunking(true)
        .setPreferredArrowChunkSize(Math.min(CHUNK_BYTES, endpoint.maxMessageBytes / 2));
    return new RpcCall<>(channel, results("ExecutePlan", buffers)).with(request.build());
  }

  /** Resumes behind a response or, given null, from the start. */
  RpcCall<?, ExecutePlanResponse> reattach(
      String operationId, @Nullable String lastResponseId, ReplyBuffers buffers) {
    var request = reattachRequest(operationId);
    Optional.ofNullable(lastResponseId).ifPresent(request::setLastResponseId);
    return new RpcCall<>(channel, results("ReattachExecute", buffers)).with(request.build());
  }

  /** Attaches at the start of a result, and reads nothing. */
  RpcCall<?, ?> touch(String operationId) {
    return new RpcCall<>(channel, results("ReattachExecute", new ReplyBuffers()), 0)
        .with(reattachRequest(operationId).build());
  }

  private ReattachExecuteRequest.Builder reattachRequest(String operationId) {
    var request = ReattachExecuteRequest.newBuilder().setOperationId(operationId);
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    watch.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return request;
  }

  RpcCall<?, ReleaseExecuteResponse> release(String operationId) {
    var request = ReleaseExecuteRequest.newBuilder().setOperationId(operationId);
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    request.setReleaseAll(ReleaseExecuteRequest.ReleaseAll.getDefaultInstance());
    return unary("ReleaseExecute", request, ReleaseExecuteResponse.parser());
  }

  RpcCall<?, ReleaseSessionResponse> releaseSession() {
    var request = ReleaseSessionRequest.newBuilder();
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    return unary("ReleaseSession", request, ReleaseSessionResponse.parser());
  }

  RpcCall<?, FetchErrorDetailsResponse> errorDetails(String errorId) {
    var request = FetchErrorDetailsRequest.newBuilder().setErrorId(errorId);
    request.setSessionId(endpoint.sessionId).setUserContext(user);
    return unary("FetchErrorDetails", request, FetchErrorDetailsResponse.parser());
  }

  /** Takes requests that were begun with {@link #artifactsRequest}. */
  RpcCall<AddArtifactsRequest, AddArtifactsResponse> addArtifacts() {
    return new RpcCall<>(
        channel, Methods.of(CLIENT_STREAMING, "AddArtifacts", AddArtifactsResponse.parser()));
  }

  AddArtifactsRequest.Builder artifactsRequest() {
    var request = AddArtifactsRequest.newBuilder();
    request.setSessionId(endpoint.sessionId).setUserContext(user).setClientType(clientType);
    watch.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return request;
  }

  private static MethodDescriptor<MessageLite, ExecutePlanResponse> results(
      String method, ReplyBuffers buffers) {
    return Methods.of(SERVER_STREAMING, method, ExecutePlanResponse.parser(), buffers);
  }

  private <R extends MessageLite> RpcCall<?, R> unary(
      String method, MessageLite.Builder request, Parser<R> replies) {
    return new RpcCall<>(channel, Methods.<MessageLite, R>unary(method, replies))
        .with(request.build());
  }
}
