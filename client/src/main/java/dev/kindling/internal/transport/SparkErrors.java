package dev.kindling.internal.transport;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.kindling.QueryException;
import dev.kindling.internal.proto.ErrorInfo;
import dev.kindling.internal.proto.FetchErrorDetailsResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the details of one of Spark's own errors, from as many places as the version has them.
 */
final class SparkErrors {
  private static final Pattern CLASS =
      Pattern.compile("(?:^\\s*|(?:Exception|Error): )\\[([A-Z][A-Z0-9_.]+)] ");
  private static final Pattern STATE = Pattern.compile("SQLSTATE: (\\w{5})");
  private static final Pattern FROM_ZERO = Pattern.compile("line (\\d+),? pos (\\d+)");
  private static final Pattern SQL_CONTEXT =
      Pattern.compile("== SQL( ?)\\(line (\\d+), position (\\d+)\\) ==");

  /** Where a plan dump or a scheduler's stack trace begins. */
  private static final Pattern TAIL =
      Pattern.compile(";\n['!]?[A-Z]\\w+[ \n]|\n\tat |\n+Driver stacktrace:");

  private static final Pattern TOO_DEEP =
      Pattern.compile(
          "java.lang.StackOverflowError|Max iterations \\(\\d+\\) reached for batch Resolution");
  private static final int KEPT_FRAMES = 8;

  private SparkErrors() {}

  static QueryException read(
      String text,
      ErrorInfo info,
      RemoteSession session,
      Function<String, FetchErrorDetailsResponse> fetch) {
    List<FetchErrorDetailsResponse.Error> chain =
        info.containsMetadata("errorId")
            ? chainOf(fetch.apply(info.getMetadataOrThrow("errorId")))
            : List.of();
    String whole = chain.isEmpty() ? text : session.redact(chain.get(0).getMessage());
    Optional<FetchErrorDetailsResponse.SparkThrowable> details =
        chain.stream()
            .map(FetchErrorDetailsResponse.Error::getSparkThrowable)
            .filter(found -> found.hasErrorClass())
            .findFirst();
    String errorClass =
        details
            .map(found -> found.getErrorClass())
            .or(() -> first(CLASS, whole))
            .orElse(info.getMetadataOrDefault("errorClass", null));
    String sqlState =
        details
            .filter(found -> found.hasSqlState())
            .map(found -> found.getSqlState())
            .or(() -> first(STATE, whole))
            .orElse(info.getMetadataOrDefault("sqlState", null));
    Throwable cause =
        chain.isEmpty() && !info.getReason().isEmpty()
            ? new RemoteException(info.getReason(), whole, List.of(), null)
            : null;
    for (var error : Lists.reverse(chain)) {
      cause =
          new RemoteException(
              error.getErrorTypeHierarchyList().stream().findFirst().orElse(""),
              session.redact(error.getMessage()),
              error.getStackTraceList().stream()
                  .limit(KEPT_FRAMES)
                  .map(
                      at ->
                          new StackTraceElement(
                              at.getDeclaringClass(),
                              at.getMethodName(),
                              at.getFileName(),
                              at.getLineNumber()))
                  .toList(),
              cause);
    }
    String message =
        TOO_DEEP.matcher(whole).lookingAt() || info.getReason().endsWith("StackOverflowError")
            ? "The query is too deep for the server. Compute part of a long expression in an earlier mutate, or write a step to a table and go on from that."
            : TAIL.split(whole, 2)[0].strip();
    return new QueryException(
        message + fileReason(errorClass, chain, session),
        errorClass,
        sqlState,
        details.map(found -> found.getMessageParametersMap()).orElse(Map.of()),
        position(whole),
        cause);
  }

  /** Spark names the file that it could not read or write, and leaves the reason to the causes. */
  private static String fileReason(
      @Nullable String errorClass,
      List<FetchErrorDetailsResponse.Error> chain,
      RemoteSession session) {
    if (errorClass == null || !errorClass.matches("FAILED_READ_FILE.NO_HINT|TASK_WRITE_FAILED")) {
      return "";
    }
    return chain.stream()
        .skip(1)
        .flatMap(cause -> cause.getMessage().lines().findFirst().stream())
        .filter(line -> !line.contains(errorClass))
        .distinct()
        .limit(3)
        .map(line -> "\n  " + Ascii.truncate(session.redact(line), 300, "..."))
        .collect(Collectors.joining());
  }

  private static List<FetchErrorDetailsResponse.Error> chainOf(FetchErrorDetailsResponse reply) {
    List<FetchErrorDetailsResponse.Error> chain = new ArrayList<>();
    for (int at = reply.hasRootErrorIdx() ? reply.getRootErrorIdx() : -1;
        at >= 0 && chain.size() < reply.getErrorsCount(); ) {
      chain.add(reply.getErrors(at));
      at = reply.getErrors(at).hasCauseIdx() ? reply.getErrors(at).getCauseIdx() : -1;
    }
    return chain;
  }

  private static QueryException.@Nullable Position position(String message) {
    Matcher at = FROM_ZERO.matcher(message);
    if (at.find()) {
      return new QueryException.Position(
          Integer.parseInt(at.group(1)), Integer.parseInt(at.group(2)) + 1);
    }
    at = SQL_CONTEXT.matcher(message);
    return at.find()
        ? new QueryException.Position(Integer.parseInt(at.group(2)), Integer.parseInt(at.group(3)))
        : null;
  }

  private static Optional<String> first(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
  }
}
