package dev.kindling.internal.session;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.ActionWriter;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.WireTypes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recovers what Spark 3.5 leaves out of an error, from the server's own catalog of messages. */
final class Spark3Errors {
  private static final Pattern PARAMETER = Pattern.compile("<([A-Za-z][A-Za-z0-9_]*)>");
  private static final Duration LOOK_UP_LIMIT = Duration.ofSeconds(10);

  private final Transport transport;
  private final PlanSender plans;
  private final Map<String, Optional<Entry>> known = new ConcurrentHashMap<>();

  private record Entry(@Nullable String state, String template) {}

  Spark3Errors(Transport transport, PlanSender plans) {
    this.transport = transport;
    this.plans = plans;
  }

  QueryException complete(QueryException error, @Nullable Plan plan) {
    String errorClass = error.errorClass().orElse(null);
    if (errorClass == null) {
      return error;
    }
    if (errorClass.equals("UNSUPPORTED_DATATYPE") && plan != null) {
      Optional<String> problem = unsupportedColumn(plan);
      if (problem.isPresent()) {
        return new QueryException("collect: " + problem.get());
      }
    }
    String message = Objects.toString(error.getMessage());
    // The frames of this error fill all 2,048 characters that the server sends.
    String advice =
        errorClass.equals("TASK_WRITE_FAILED")
                && Stream.ofNullable(plan).flatMap(Plans::walk).anyMatch(Plan.Run.class::isInstance)
            ? "\n  Spark 3.5 does not send the cause. If a function failed, count() on the table shows its error."
            : "";
    if (!known.containsKey(errorClass)) {
      known.put(errorClass, lookUp(errorClass));
    }
    return known
        .getOrDefault(errorClass, Optional.empty())
        .map(
            entry ->
                new QueryException(
                    message + advice,
                    errorClass,
                    entry.state(),
                    parameters(entry.template(), message, errorClass),
                    error.position().orElse(null),
                    error.getCause()))
        .orElse(error);
  }

  /**
   * Spark 3.5 gives up on a type that Arrow lacks before it sends the schema, and names no column.
   */
  private Optional<String> unsupportedColumn(Plan plan) {
    var request = AnalyzePlanRequest.newBuilder();
    request.getSchemaBuilder().setPlan(plans.plan(plan));
    try {
      return ArrowReader.unsupported(
          WireTypes.schema(transport.analyze(request).getSchema().getSchema()));
    } catch (QueryException e) {
      // It is the plan itself that names a type which the server lacks.
      return Optional.empty();
    }
  }

  /** The optimizer evaluates a call over local rows itself, so this waits for no task slot. */
  private Optional<Entry> lookUp(String errorClass) {
    String statement =
        "SELECT reflect('%s', 'lookUp', name) FROM VALUES (%s) AS t(name)"
            .formatted(ErrorCatalog.class.getName(), SqlFragments.string(errorClass));
    try {
      transport.upload(List.of(DriverTasks.artifact(ErrorCatalog.class)));
      var plan = plans.plan(ActionWriter.query(new Action.Sql(statement)));
      Frame answer =
          new Result(transport.execute(plan, UUID.randomUUID().toString(), LOOK_UP_LIMIT))
              .collect();
      List<String> lines =
          Splitter.on('\n').limit(2).splitToList(String.valueOf(answer.column(0).get(0)));
      return Optional.of(new Entry(Strings.emptyToNull(lines.get(0)), lines.get(lines.size() - 1)));
    } catch (KindlingException e) {
      // The first error is the one that matters, with or without its details.
      return Optional.empty();
    }
  }

  /** What stands in a message where its template has a parameter. */
  private static Map<String, String> parameters(
      String template, String message, String errorClass) {
    String shape =
        Splitter.on(PARAMETER)
            .splitToStream(template)
            .map(Pattern::quote)
            .collect(Collectors.joining("(.*?)"));
    Matcher values =
        Pattern.compile(
                Pattern.quote("[" + errorClass + "] ") + shape + "(?=$|;|\n|\\(line)",
                Pattern.DOTALL)
            .matcher(message);
    List<String> names =
        PARAMETER.matcher(template).results().map(match -> match.group(1)).toList();
    Map<String, String> parameters = new HashMap<>();
    if (values.find()) {
      IntStream.range(0, names.size())
          .forEach(i -> parameters.put(names.get(i), values.group(i + 1)));
    }
    return parameters;
  }
}
