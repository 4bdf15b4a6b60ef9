package dev.kindling.internal.scoring;

import static dev.kindling.internal.http.JsonTree.items;
import static dev.kindling.internal.http.JsonTree.member;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.internal.http.ConnectKey;
import dev.kindling.internal.http.Http;
import dev.kindling.internal.http.JsonTree;
import dev.kindling.internal.http.Reply;
import dev.kindling.udf.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Scores through a vetiver API: batches go out side by side, and are put back in their order. */
public final class ApiPredictor implements Predictor {
  /** The tasks of one JVM share the limit on open requests. */
  private static final Map<String, Semaphore> LIMITS = new ConcurrentHashMap<>();

  private final ApiSettings settings;
  private final Http http;
  private final Semaphore limit;
  private final BooleanSupplier cancelled;
  private @Nullable Prototype prototype;

  /** A predictor with the key of this machine's environment, if that is for the API's server. */
  public ApiPredictor(ApiSettings settings, BooleanSupplier cancelled) {
    this.settings = settings;
    this.http = new Http(ConnectKey.from(System.getenv()), settings.retries(), settings.timeout());
    this.limit =
        LIMITS.computeIfAbsent(
            settings.concurrency() + " " + settings.uri(),
            unused -> new Semaphore(settings.concurrency(), true));
    this.cancelled = cancelled;
    this.prototype = settings.columns().isEmpty() ? null : settings.chosen();
  }

  @Override
  public Frame predict(Frame rows, Part part, List<Field> wanted) throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(settings.concurrency());
    try {
      if (prototype == null) {
        CompletionService<Prototype> question = new ExecutorCompletionService<>(threads);
        Future<Prototype> unused = question.submit(this::askForPrototype);
        prototype = next(question);
      }
      Frame inputs = prototype.select(rows, settings.toString());
      CompletionService<List<Map<?, ?>>> requests = new ExecutorCompletionService<>(threads);
      List<Future<List<Map<?, ?>>>> batches = new ArrayList<>();
      for (long from = 0; from < inputs.rowCount(); from += settings.batchSize()) {
        long to = Math.min(from + settings.batchSize(), inputs.rowCount());
        Frame batch = inputs.slice((int) from, (int) to);
        batches.add(requests.submit(() -> score(batch)));
      }
      // They are awaited as they end, so that the first failure stops the others.
      for (int i = 0; i < batches.size(); i++) {
        next(requests);
      }
      List<Map<?, ?>> predictions = new ArrayList<>();
      for (Future<List<Map<?, ?>>> batch : batches) {
        predictions.addAll(result(batch));
      }
      boolean expectsText =
          wanted.stream().anyMatch(field -> field.type() == DataType.Simple.STRING);
      return ApiColumns.frame(predictions, expectsText);
    } finally {
      threads.shutdownNow();
    }
  }

  private <T> T next(CompletionService<T> running) throws InterruptedException {
    while (!cancelled.getAsBoolean()) {
      Future<T> ended = running.poll(200, TimeUnit.MILLISECONDS);
      if (ended != null) {
        return result(ended);
      }
    }
    throw new CancellationException("scoring was cancelled");
  }

  private static <T> T result(Future<T> ended) throws InterruptedException {
    try {
      return ended.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw new UncheckedIOException(failure.getMessage(), failure);
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    }
  }

  private List<Map<?, ?>> score(Frame batch) throws IOException, InterruptedException {
    limit.acquire();
    try {
      return ApiRows.read(http.ask(settings.uri(), ApiRows.write(batch)), batch.rowCount());
    } finally {
      limit.release();
    }
  }

  /** R's API refuses columns that its model does not take. An API need not have a prototype. */
  private Prototype askForPrototype() throws IOException, InterruptedException {
    Reply reply;
    limit.acquire();
    try {
      reply = http.get(settings.uri().resolve("prototype"));
    } finally {
      limit.release();
    }
    if (reply.isRetryable()) {
      reply.ok();
    }
    try {
      return reply.isOk() ? prototype(JsonTree.parseLeniently(reply.text())) : Prototype.UNKNOWN;
    } catch (IOException notJson) {
      return Prototype.UNKNOWN;
    }
  }

  /** Python gives a JSON Schema, and R an object for each column. The API checks the types. */
  private static Prototype prototype(@Nullable Object json) {
    boolean isSchema = "object".equals(member(json, "type"));
    if (!((isSchema ? member(json, "properties") : json) instanceof Map<?, ?> columns)
        || !columns.values().stream().allMatch(Map.class::isInstance)) {
      return Prototype.UNKNOWN;
    }
    List<?> required = items(member(json, "required"));
    return new Prototype(
        columns.keySet().stream()
            .map(
                name ->
                    new Prototype.Input(
                        name.toString(), Prototype.Kind.ANY, !isSchema || required.contains(name)))
            .toList());
  }
}
