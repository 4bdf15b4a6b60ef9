package dev.kindling.pins;

import dev.kindling.frame.Schema;
import dev.kindling.internal.scoring.ApiPredictor;
import dev.kindling.internal.scoring.ApiSettings;
import dev.kindling.internal.scoring.ScoringRunner;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import java.io.Serializable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The side of a {@link VetiverEndpoint} that Kindling's executors use. */
abstract class EndpointOpener implements FunctionRunner.Opener, Serializable {
  private static final long serialVersionUID = 1;

  final ApiSettings settings;

  EndpointOpener(ApiSettings settings) {
    this.settings = settings;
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

  final ScoringRunner runner(@Nullable Schema declared, BooleanSupplier cancelled) {
    return new ScoringRunner(new ApiPredictor(settings, cancelled), settings.toString(), declared);
  }
}
