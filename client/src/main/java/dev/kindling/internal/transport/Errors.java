package dev.kindling.internal.transport;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.ErrorInfo;
import dev.kindling.internal.proto.FetchErrorDetailsResponse;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Says what a failed call means: a fault of the connection, a cancellation or Spark's own error.
 */
final class Errors {
  private Errors() {}

  static KindlingException explain(
      StatusRuntimeException fault,
      RemoteSession session,
      Function<String, FetchErrorDetailsResponse> details) {
    Endpoint endpoint = session.endpoint();
    String text = session.redact(Faults.text(fault));
    if (Faults.is(fault, "OPERATION_CANCELED") || Faults.is(fault, "SPARK_JOB_CANCELLED")) {
      return new CancelledException("The query was cancelled on the server.");
    }
    if (Faults.is(fault, "INVALID_HANDLE.OPERATION")
        || Faults.is(fault, "INVALID_CURSOR.POSITION")) {
      return new ConnectionException(
          Reason.NETWORK,
          endpoint
              + " has dropped this query, as Spark does when its client is cut off or suspended for five minutes. If it was a write, see whether it happened before you run it again.\n  "
              + text);
    }
    // Spark 4.2's ExecuteHolder.isOrphan also holds for a query whose thread is about to start. It
    // may have run for a moment before the server removed it, so the plan is not sent again.
    if (Faults.is(fault, "SPARK_CONNECT_ILLEGAL_STATE.EXECUTION_STATE_OPERATION_ORPHANED")) {
      return new ConnectionException(
          Reason.NETWORK,
          endpoint
              + " has dropped this query, as Spark may when the connection breaks just as one starts. Run it again; if it was a write, first see whether it happened.");
    }
    Optional<ErrorInfo> info = Faults.errorInfo(fault);
    if (info.isPresent() && fault.getStatus().getCode() == Status.Code.INTERNAL) {
      return SparkErrors.read(text, info.get(), session, details);
    }
    if (Faults.isStarting(fault)) {
      return new ConnectionException(
          Reason.COMPUTE,
          "The cluster at "
              + endpoint
              + " did not start in "
              + TimeoutPolicy.STARTING.toMinutes()
              + " minutes: "
              + text);
    }
    if (Faults.isRetryable(fault)) {
      return unreachable(fault, text, endpoint);
    }
    if (Faults.isUnexplained(fault)) {
      return new QueryException(
          endpoint.description + " failed without saying why. The server's log has the cause.");
    }
    return switch (fault.getStatus().getCode()) {
      case UNAUTHENTICATED ->
          new ConnectionException(
              Reason.SIGN_IN,
              endpoint.description
                  + " refused the credentials: "
                  + reason(fault, session)
                  + "\n  Check the token: it may be missing, expired, or meant for another server.");
      case PERMISSION_DENIED ->
          new ConnectionException(
              Reason.SIGN_IN,
              endpoint.description
                  + " refused access: "
                  + reason(fault, session)
                  + "\n  If that does not say why, check the token, its user's permissions, and any IP access list.");
      case UNIMPLEMENTED ->
          new ConnectionException(
              Reason.NETWORK,
              endpoint.description
                  + " answers, but not as a Spark Connect server: "
                  + firstLine(text));
      case NOT_FOUND, FAILED_PRECONDITION ->
          new ConnectionException(
              Reason.COMPUTE, endpoint.description + " has no compute for this call: " + text);
      case RESOURCE_EXHAUSTED ->
          new QueryException(text.contains("exceeds maximum size") ? tooLarge(text) : text);
      default ->
          SparkErrors.read(text, info.orElse(ErrorInfo.getDefaultInstance()), session, details);
    };
  }

  private static String reason(StatusRuntimeException fault, RemoteSession session) {
    return Ascii.truncate(session.redact(Faults.reason(fault)), 500, "...");
  }

  private static String tooLarge(String text) {
    return "A message passes the size limit: "
        + text
        + "\n  For a result with huge rows, add ;grpc_max_message_size=BYTES to the connection string, or use Spark 4.1 or later, which sends them in pieces."
        + "\n  For a request, raise spark.connect.grpc.maxInboundMessageSize on the server.";
  }

  private static ConnectionException unreachable(
      StatusRuntimeException fault, String text, Endpoint endpoint) {
    Throwable root = Throwables.getRootCause(fault);
    String detail = root.equals(fault) ? text : Objects.toString(root.getMessage(), text);
    List<Throwable> chain = Throwables.getCausalChain(fault);
    String fix;
    if (chain.stream()
        .anyMatch(
            cause ->
                cause instanceof CertificateException
                    || cause instanceof CertPathBuilderException
                    || cause instanceof SSLPeerUnverifiedException)) {
      fix =
          "Its certificate is not trusted for this host. Name its authority's PEM file in KINDLING_CA_FILE, or with trustedCertificates(path).";
    } else if (chain.stream().anyMatch(SSLException.class::isInstance)) {
      detail = "it does not answer in TLS";
      fix =
          "A token for another machine needs TLS, which Apache Spark gets from a proxy in front of it.";
    } else if (detail.contains("FRAME_SIZE_ERROR")) {
      fix =
          "What answers there does not speak gRPC. Is it the port of Spark's web UI, or does it need ;use_ssl=true?";
    } else if (root instanceof UnknownHostException) {
      fix = "Check the host's name.";
    } else {
      fix = "Check that the server runs, its port, and whether it needs ;use_ssl=true.";
    }
    String via =
        endpoint.proxy == null
            ? ""
            : " through the proxy " + endpoint.proxy.getHost() + ":" + endpoint.proxy.getPort();
    return new ConnectionException(
        Reason.NETWORK,
        "Cannot reach " + endpoint.description + via + ": " + firstLine(detail) + "\n  " + fix,
        fault.getCause());
  }

  private static String firstLine(String text) {
    return text.lines().findFirst().orElse("");
  }
}
