package dev.kindling.pins;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.scoring.ApiPredictor;
import dev.kindling.internal.scoring.ApiSettings;
import dev.kindling.internal.scoring.ScoringRunner;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A running vetiver API, as a function that adds its predictions to the rows. It holds no key: for
 * an API on Posit Connect, each executor takes {@code CONNECT_SERVER} and {@code CONNECT_API_KEY}
 * from its own environment. Immutable and thread-safe.
 *
 * @serial exclude
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class VetiverEndpoint implements FrameFunction, FunctionRunner.Opener {
  private static final long serialVersionUID = 1;

  private final ApiSettings settings;

  VetiverEndpoint(ApiSettings settings) {
    this.settings = settings;
  }

  /** The most rows in one request, up to 1,000,000. The default is 1,000. */
  public VetiverEndpoint batchSize(int rows) {
    return with(
        within("batchSize", rows, 1, 1_000_000),
        settings.concurrency(),
        settings.retries(),
        settings.timeout());
  }

  /** The most requests that one executor has open at once, up to 256. The default is 4. */
  public VetiverEndpoint concurrency(int requests) {
    return with(
        settings.batchSize(),
        within("concurrency", requests, 1, 256),
        settings.retries(),
        settings.timeout());
  }

  /**
   * How often a request is repeated if the API is busy, away or silent, up to 100. The default is
   * 6. An error of the model's is not repeated.
   */
  public VetiverEndpoint retries(int times) {
    return with(
        settings.batchSize(),
        settings.concurrency(),
        within("retries", times, 0, 100),
        settings.timeout());
  }

  /** How long the API may be silent in one request, up to a day. The default is two minutes. */
  public VetiverEndpoint timeout(Duration silence) {
    if (silence.isNegative() || silence.isZero() || silence.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("timeout: give more than zero, and at most a day.");
    }
    return with(settings.batchSize(), settings.concurrency(), settings.retries(), silence);
  }

  /** Sends these columns, in place of those that the API's prototype lists. */
  public VetiverEndpoint columns(String... names) {
    return new VetiverEndpoint(
        new ApiSettings(
            settings.uri(),
            settings.batchSize(),
            settings.concurrency(),
            settings.retries(),
            settings.timeout(),
            List.of(names)));
  }

  private static int within(String call, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s: give a number from %s to %s, not %s.".formatted(call, least, most, value));
    }
    return value;
  }

  private VetiverEndpoint with(int batchSize, int concurrency, int retries, Duration timeout) {
    return new VetiverEndpoint(
        new ApiSettings(
            settings.uri(), batchSize, concurrency, retries, timeout, settings.columns()));
  }

  /**
   * Scores rows from this machine, or from the executor if a Java function calls it there.
   *
   * @throws java.io.UncheckedIOException if the API fails, or its reply does not fit the rows
   */
  @Override
  public Frame apply(Frame rows) throws InterruptedException {
    try (ScoringRunner runner = runner(null, () -> false)) {
      return runner.score(rows, Part.ofPartition(0));
    }
  }

  /**
   * For Kindling's verbs.
   *
   * @hidden
   */
  @Override
  public void check(Schema input) {
    settings.chosen().match(input, toString());
  }

  /**
   * For Kindling's executors.
   *
   * @hidden
   */
  @Override
  public FunctionRunner open(Job.Shape shape, @Nullable Schema declared, Host host) {
    return runner(declared, host.cancelled());
  }

  private ScoringRunner runner(@Nullable Schema declared, BooleanSupplier cancelled) {
    return new ScoringRunner(new ApiPredictor(settings, cancelled), settings.toString(), declared);
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
