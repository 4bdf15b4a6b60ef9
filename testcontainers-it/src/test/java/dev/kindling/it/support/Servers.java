package dev.kindling.it.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Suppliers;
import dev.kindling.Spark;
import dev.kindling.SparkBuilder;
import dev.kindling.local.LocalSpark;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * The one server that the tests share: the cluster that the environment names, else a container if
 * Docker runs, else a local process. {@code -Dit.server=local} insists on the last; {@code
 * -Dit.spark} and {@code -Dit.master} change it.
 */
public final class Servers {
  public static final String VERSION = System.getProperty("it.spark", "4.2.0");
  public static final String MASTER = System.getProperty("it.master", "local[4]");

  /** Low limits, so that every test also meets the server's cuts of streams and messages. */
  private static final Map<String, String> CONF =
      Map.of(
          "spark.connect.execute.reattachable.senderMaxStreamDuration", "2s",
          "spark.connect.grpc.maxInboundMessageSize", "4m",
          "spark.sql.session.timeZone", "UTC");

  /**
   * These servers run small queries for a few minutes, so the optimizing compiler never pays off.
   */
  private static final String SHORT_LIVED =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC";

  private enum Kind {
    CONFIGURED,
    CONTAINER,
    LOCAL
  }

  private static final Kind KIND = choose();
  private static final Supplier<LocalSpark> LOCAL =
      Suppliers.memoize(() -> builder().master(MASTER).memory("1500m").start());
  private static final Supplier<LocalSpark> LAKE = Suppliers.memoize(Servers::startLake);
  private static final Supplier<String> CONTAINER = Suppliers.memoize(Servers::startContainer);

  private Servers() {}

  private static Kind choose() {
    if ("local".equals(System.getProperty("it.server"))) {
      return Kind.LOCAL;
    }
    // A default profile alone does not count: nobody should pay for a cluster by running the tests.
    if (Stream.of("SPARK_REMOTE", "DATABRICKS_HOST", "DATABRICKS_CONFIG_PROFILE")
        .anyMatch(System.getenv()::containsKey)) {
      return Kind.CONFIGURED;
    }
    boolean installed =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
    return installed && DockerClientFactory.instance().isDockerAvailable()
        ? Kind.CONTAINER
        : Kind.LOCAL;
  }

  private static String startContainer() {
    List<String> command =
        new ArrayList<>(
            List.of(
                "/opt/spark/sbin/start-connect-server.sh",
                "--master",
                "local[4]",
                "--conf",
                "spark.sql.warehouse.dir=/tmp/warehouse"));
    CONF.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    String token = UUID.randomUUID().toString();
    GenericContainer<?> container = new GenericContainer<>("apache/spark:" + VERSION);
    container
        .withEnv(Map.of("SPARK_NO_DAEMONIZE", "1", "SPARK_CONNECT_AUTHENTICATE_TOKEN", token))
        .withCommand(command.toArray(String[]::new))
        .withExposedPorts(15002)
        .waitingFor(Wait.forLogMessage(".*Spark Connect server started.*", 1))
        .start();
    return "sc://"
        + container.getHost()
        + ":"
        + container.getMappedPort(15002)
        + "/;token="
        + token;
  }

  /** The settings of a further server like the shared local one. */
  public static LocalSpark.Builder builder() {
    LocalSpark.Builder builder =
        LocalSpark.builder().version(VERSION).allowUnprotected().memory("1g");
    Optional.ofNullable(System.getProperty("it.serverJavaHome"))
        .map(Path::of)
        .ifPresent(builder::javaHome);
    CONF.forEach(builder::conf);
    builder
        .conf("spark.driver.extraJavaOptions", SHORT_LIVED)
        .conf("spark.executor.extraJavaOptions", SHORT_LIVED);
    return builder;
  }

  /**
   * A server with Delta and, but on Spark 4.2, which has none yet, an Iceberg catalog named ice.
   */
  public static LocalSpark lake() {
    return LAKE.get();
  }

  private static LocalSpark startLake() {
    LocalSpark.Builder builder = builder().memory("1500m").delta();
    if (VERSION.startsWith("4.2")) {
      return builder.start();
    }
    String runtime = VERSION.substring(0, 3) + (VERSION.startsWith("3.") ? "_2.12" : "_2.13");
    Path warehouse = Checkout.ROOT.resolve("testcontainers-it/target/iceberg-" + UUID.randomUUID());
    return builder
        .dependency("org.apache.iceberg:iceberg-spark-runtime-" + runtime + ":1.12.0")
        .conf(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
        .conf("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
        .conf("spark.sql.catalog.ice.type", "hadoop")
        .conf("spark.sql.catalog.ice.cache-enabled", "false")
        .conf("spark.sql.catalog.ice.warehouse", warehouse.toString())
        .start();
  }

  public static SparkBuilder connection() {
    return KIND == Kind.CONFIGURED
        ? Spark.builder()
        : Spark.builder().remote(KIND == Kind.LOCAL ? LOCAL.get().url() : CONTAINER.get());
  }

  /** The shared server, if it is a process here; otherwise the calling test is skipped. */
  public static LocalSpark local() {
    assumeTrue(KIND == Kind.LOCAL, "needs a server that shares this machine's files and loopback");
    return LOCAL.get();
  }

  /** The shared server, if it also has four slots in one JVM. */
  public static LocalSpark singleJvm() {
    assumeTrue(MASTER.equals("local[4]"), "needs local[4]");
    return local();
  }

  /** What makes another process connect to the shared server. */
  public static Map<String, String> environment() {
    return KIND == Kind.CONFIGURED
        ? Map.of()
        : Map.of("SPARK_REMOTE", KIND == Kind.LOCAL ? LOCAL.get().url() : CONTAINER.get());
  }

  public static int port(LocalSpark server) {
    return URI.create(server.url()).getPort();
  }

  public static String token(LocalSpark server) {
    return server.url().replaceFirst(".*token=", "");
  }
}
