package dev.kindling.local;

import dev.kindling.Spark;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit tests a {@link Spark} parameter: a new session for each, on one local server for the
 * whole run.
 *
 * <pre>{@code
 * @ExtendWith(SparkExtension.class)
 * class ScoringTest {
 *   @Test
 *   void countsRows(Spark spark) { ... }
 * }
 * }</pre>
 *
 * <p>Two JUnit configuration parameters, which may be system properties, change the server: {@code
 * kindling.spark.version}, and {@code kindling.spark.remote=true} for the one that {@link
 * Spark#connect()} finds. Without the second, tests never touch a real cluster.
 */
public final class SparkExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(SparkExtension.class);

  /** JUnit 5.13 and later close the first interface, and earlier versions the second. */
  @SuppressWarnings("deprecation")
  private record Held<T extends AutoCloseable>(T value)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() throws Exception {
      value.close();
    }
  }

  /** Called by JUnit. */
  public SparkExtension() {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Spark.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return held(context, context.getUniqueId(), () -> connect(context));
  }

  private static Spark connect(ExtensionContext context) {
    if (context
        .getConfigurationParameter("kindling.spark.remote", Boolean::parseBoolean)
        .orElse(false)) {
      return Spark.connect();
    }
    LocalSpark.Builder server = LocalSpark.builder();
    context.getConfigurationParameter("kindling.spark.version").ifPresent(server::version);
    return ((LocalSpark) held(context.getRoot(), "server", server::start)).connect();
  }

  private static AutoCloseable held(
      ExtensionContext scope, String key, Supplier<AutoCloseable> open) {
    return scope
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(key, unused -> new Held<>(open.get()), Held.class)
        .value();
  }
}
