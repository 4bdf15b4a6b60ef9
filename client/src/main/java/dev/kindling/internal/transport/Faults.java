package dev.kindling.internal.transport;

import com.google.common.base.CharMatcher;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.kindling.internal.proto.ErrorInfo;
import dev.kindling.internal.proto.RetryInfo;
import dev.kindling.internal.proto.StatusDetails;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the kinds of gRPC failure apart. */
final class Faults {
  private static final Pattern CUT =
      Pattern.compile(
          "(?i)rst_stream|end-of-stream|http/?2|channel closed|connection (closed|reset)|goaway|unexpected eos|missing grpc status|without trailers");
  private static final Pattern STARTING =
      Pattern.compile("(?i)\\b(pending|restarting|resizing)\\b");
  private static final Pattern LOST =
      Pattern.compile("INVALID_HANDLE\\.SESSION_(CLOSED|CHANGED|NOT_FOUND)|INACTIVITY_TIMEOUT");

  private static final Pattern HTTP_BODY = Pattern.compile("(?s)\\nDATA-+\\n(.+)");

  private static final Metadata.Key<byte[]> DETAILS =
      Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER);

  private Faults() {}

  static String text(StatusRuntimeException fault) {
    return Objects.toString(fault.getStatus().getDescription(), fault.getStatus().getCode().name());
  }

  /**
   * What a gateway said in a refusal that was plain HTTP, on one line; else the status's own text.
   */
  static String reason(StatusRuntimeException fault) {
    String text = text(fault);
    Matcher body = HTTP_BODY.matcher(text);
    String status = text.lines().findFirst().orElse("");
    return body.find()
        ? status
            + ": "
            + CharMatcher.whitespace()
                .trimAndCollapseFrom(body.group(1).replaceAll("<[^>]*>", " "), ' ')
        : status;
  }

  /** Whether Spark's error is of a class. Its text is not searched: it may quote the user's. */
  static boolean is(StatusRuntimeException fault, String errorClass) {
    return text(fault).replaceFirst("^[\\w.]+Exception: ", "").startsWith("[" + errorClass)
        || (errorInfo(fault).isEmpty() && text(fault).contains(errorClass));
  }

  static boolean isSessionLost(StatusRuntimeException fault) {
    return LOST.matcher(text(fault)).results().anyMatch(match -> is(fault, match.group()));
  }

  /** Whether the fault lies with the way to the server, so that the same call may yet succeed. */
  static boolean isRetryable(StatusRuntimeException fault) {
    if (retryDelay(fault).isPresent()
        || isStarting(fault)
        || is(fault, "INVALID_CURSOR.DISCONNECTED")) {
      return true;
    }
    return switch (fault.getStatus().getCode()) {
      case UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED -> true;
      case INTERNAL, UNKNOWN ->
          errorInfo(fault).isEmpty()
              && (fault.getCause() instanceof IOException || CUT.matcher(text(fault)).find());
      default -> false;
    };
  }

  /**
   * Whether the server's handler crashed, so that only gRPC answered. Spark 3.5's does when calls
   * for a session that it does not know arrive together, as they do after a restart.
   */
  static boolean isUnexplained(StatusRuntimeException fault) {
    return fault.getStatus().getCode() == Status.Code.UNKNOWN
        && fault.getCause() == null
        && text(fault).matches("UNKNOWN|Application error processing RPC");
  }

  /** Databricks reports a cluster that is starting as a failed precondition or a bad request. */
  static boolean isStarting(StatusRuntimeException fault) {
    return switch (fault.getStatus().getCode()) {
      case FAILED_PRECONDITION, INVALID_ARGUMENT, UNAVAILABLE ->
          STARTING.matcher(text(fault)).find();
      default -> false;
    };
  }

  static Optional<Duration> retryDelay(StatusRuntimeException fault) {
    return detail(fault, RetryInfo.class)
        .map(RetryInfo::getRetryDelay)
        .map(delay -> Duration.ofSeconds(delay.getSeconds(), delay.getNanos()));
  }

  /** What Spark attaches to each of its own errors. */
  static Optional<ErrorInfo> errorInfo(StatusRuntimeException fault) {
    return detail(fault, ErrorInfo.class);
  }

  private static <T extends Message> Optional<T> detail(
      StatusRuntimeException fault, Class<T> type) {
    byte[] details = fault.getTrailers() == null ? null : fault.getTrailers().get(DETAILS);
    if (details == null) {
      return Optional.empty();
    }
    try {
      for (Any detail : StatusDetails.parseFrom(details).getDetailsList()) {
        if (detail.is(type)) {
          return Optional.of(detail.unpack(type));
        }
      }
    } catch (InvalidProtocolBufferException e) {
      // A proxy's details need not be well formed; the status itself still counts.
    }
    return Optional.empty();
  }
}
