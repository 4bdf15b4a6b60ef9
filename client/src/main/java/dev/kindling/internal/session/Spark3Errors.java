package dev.kindling.internal.session;

import com.google.common.base.Splitter;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.spark.ErrorCatalog;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  private final Session session;
  private final Map<String, Optional<Row>> known = new ConcurrentHashMap<>();

  Spark3Errors(Session session) {
    this.session = session;
  }

  /**
   * Spark 3.5 gives up on a type that Arrow lacks before it sends the schema, and names no column.
   */
  Optional<KindlingException> unsupportedColumn(QueryException error, Plan plan) {
    return isSpark3() && error.errorClass().filter("UNSUPPORTED_DATATYPE"::equals).isPresent()
        ? ArrowReader.unsupported(session.describe(plan).schema())
            .map(problem -> new QueryException("collect: " + problem))
        : Optional.empty();
  }

  private boolean isSpark3() {
    return !session.features().sendsErrorDetails();
  }

  QueryException complete(QueryException error, @Nullable Plan plan) {
    String errorClass = error.errorClass().orElse(null);
    if (!isSpark3() || errorClass == null) {
      return error;
    }
    String message = Objects.toString(error.getMessage());
    // The frames of this error fill all 2,048 characters that the server sends.
    String advice =
        errorClass.equals("TASK_WRITE_FAILED")
                && Stream.ofNullable(plan).flatMap(Plans::walk).anyMatch(Plan.Run.class::isInstance)
            ? "\n  Spark 3.5 does not send the cause. If a function failed, count() on the table shows its error."
            : "";
    return known
        .computeIfAbsent(errorClass, this::lookUp)
        .map(
            entry ->
                new QueryException(
                    message + advice,
                    errorClass,
                    entry.getString("state"),
                    parameters(Objects.toString(entry.get("template")), message, errorClass),
                    error.position().orElse(null),
                    error.getCause()))
        .orElse(error);
  }

  private Optional<Row> lookUp(String errorClass) {
    try {
      Code code = session.shipping().ship("error", ErrorCatalog.LOOK_UP);
      Source source = new Source(Schema.parse("name string"), 1, List.of(), List.of(), false);
      Job.Apply job =
          new Job.Apply(
              "kindling.errorCatalog",
              source,
              code,
              Job.Shape.FRAME,
              Schema.parse(ErrorCatalog.COLUMNS));
      try (Result result =
          session.stream(
              new Plan.Run(session.copy(Frame.row("name", errorClass)), "error", job),
              failure -> failure)) {
        return result.stream().findFirst().map(batch -> batch.rows().get(0));
      }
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
