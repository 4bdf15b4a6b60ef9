package dev.kindling.local;

import com.google.common.base.Splitter;
import dev.kindling.Spark;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit tests a {@link Spark} parameter: a new session and a new current schema for each, so
 * that its tables are its own, on one local server for the whole run.
 *
 * <pre>{@code
 * @ExtendWith(SparkExtension.class)
 * class ScoringTest {
 *   @Test
 *   void countsRows(Spark spark) { ... }
 * }
 * }</pre>
 *
 * <p>JUnit configuration parameters, which may be system properties, change the server:
 *
 * <ul>
 *   <li>{@code kindling.spark.version}
 *   <li>{@code kindling.spark.delta=true}
 *   <li>{@code kindling.spark.dependencies}: {@code group:artifact:version}, with spaces between
 *   <li>{@code kindling.spark.conf}: {@code key=value}, with semicolons between
 *   <li>{@code kindling.spark.remote=true}: the server that {@link Spark#connect()} finds, in its
 *       usual schema. Without this, tests never touch a real cluster.
 * </ul>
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
    if (isSet(context, "remote")) {
      return Spark.connect();
    }
    Spark spark =
        ((LocalSpark) held(context.getRoot(), "server", () -> server(context).start())).connect();
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    try {
      spark.sql("CREATE SCHEMA " + schema);
      spark.sql("USE " + schema);
      return spark;
    } catch (RuntimeException e) {
      spark.close();
      throw e;
    }
  }

  private static LocalSpark.Builder server(ExtensionContext context) {
    LocalSpark.Builder server = LocalSpark.builder();
    parameter(context, "version").ifPresent(server::version);
    items(context, "dependencies", "[\\s,]").forEach(server::dependency);
    for (String setting : items(context, "conf", ";")) {
      List<String> parts = Splitter.on('=').limit(2).trimResults().splitToList(setting);
      if (parts.size() < 2) {
        throw new IllegalArgumentException(
            "kindling.spark.conf takes key=value, with semicolons between settings.");
      }
      server.conf(parts.get(0), parts.get(1));
    }
    return isSet(context, "delta") ? server.delta() : server;
  }

  private static Optional<String> parameter(ExtensionContext context, String name) {
    return context.getConfigurationParameter("kindling.spark." + name);
  }

  private static boolean isSet(ExtensionContext context, String name) {
    return parameter(context, name).map(Boolean::parseBoolean).orElse(false);
  }

  private static List<String> items(ExtensionContext context, String name, String separator) {
    return Splitter.onPattern(separator)
        .trimResults()
        .omitEmptyStrings()
        .splitToList(parameter(context, name).orElse(""));
  }

  private static AutoCloseable held(
      ExtensionContext scope, String key, Supplier<AutoCloseable> open) {
    return scope
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(key, unused -> new Held<>(open.get()), Held.class)
        .value();
  }
}
