package dev.kindling.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.kindling.Spark;
import dev.kindling.jdbc.KindlingDriver;
import dev.kindling.local.KeptSpark;
import dev.kindling.tools.Release;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "jdbc",
    description = "Prints the jar, class and URL that a database tool needs. Connects to nothing.",
    footer = {"", "Example:", "  kindling local start && kindling jdbc"})
final class JdbcCommand implements Callable<Integer> {
  /** Any other parameter of a connection string may be a secret. */
  private static final Pattern SHOWN =
      Pattern.compile("(use_ssl|user_id|user_agent|grpc_[a-z_]+)=.*");

  @Option(names = "--jar", description = "Prints only the jar's path.")
  boolean jarOnly;

  @Option(names = "--url", description = "Prints only the URL, with its token.")
  boolean urlOnly;

  @Option(names = "--remote", paramLabel = "URL", description = "For the server at sc://host:port.")
  @Nullable String remote;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "For a profile of ~/.databrickscfg.")
  @Nullable String profile;

  @Option(names = "--cluster", paramLabel = "ID", description = "For a Databricks cluster.")
  @Nullable String cluster;

  @Option(names = "--serverless", description = "For Databricks' serverless compute.")
  boolean serverless;

  @Option(names = "--local", description = "For the Spark that `kindling local start` started.")
  boolean local;

  @Override
  public Integer call() throws IOException, URISyntaxException {
    if (jarOnly && urlOnly) {
      throw new IllegalArgumentException("choose one of --jar and --url.");
    }
    if (jarOnly) {
      Stdout.println(jar().toString());
      return ExitCodes.OK;
    }
    String connection = connectionString();
    String url = connection == null ? withoutHost() : jdbcUrl(connection);
    if (urlOnly) {
      Stdout.println(url);
      return ExitCodes.OK;
    }
    String shown = connection == null ? url : withoutSecrets(url);
    Stdout.println(
        "jar:   " + jar() + "\nclass: " + KindlingDriver.class.getName() + "\nurl:   " + shown);
    if (!shown.equals(url)) {
      System.err.println(
          "This URL lacks the token. Add --url to print all of it, or give the token as the password.");
    } else if (connection == null && !namesDatabricks() && !Spark.builder().isConfigured()) {
      System.err.println(
          "No server is configured. Add //host:port to the URL, or run `kindling local start` and ask again.");
    }
    return ExitCodes.OK;
  }

  /** The self-contained jar lies beside the command's own libraries, and not among them. */
  private static Path jar() throws URISyntaxException {
    Path library =
        Path.of(KindlingDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String name = "kindling-jdbc-" + Release.version() + "-all.jar";
    Path jar = library.resolve("../../jdbc").resolve(name).normalize();
    if (!Files.exists(jar)) {
      throw new IllegalArgumentException(
          "the driver is not at " + jar + ". Unpack the whole of Kindling's archive.");
    }
    return jar;
  }

  private boolean namesDatabricks() {
    return profile != null || cluster != null || serverless;
  }

  /** The server that the other commands would choose, unless that is Databricks or none. */
  private @Nullable String connectionString() {
    if (Stream.of(local, remote != null, namesDatabricks()).filter(given -> given).count() > 1
        || (cluster != null && serverless)) {
      throw new IllegalArgumentException(
          "choose one of --local, --remote, and Databricks (--profile, with --cluster or --serverless).");
    }
    if (local) {
      return KeptSpark.find()
          .map(KeptSpark::url)
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "no local Spark is running. Run `kindling local start` first."));
    }
    if (remote != null || namesDatabricks()) {
      return remote;
    }
    return Spark.builder().isConfigured()
        ? variable("SPARK_REMOTE")
        : KeptSpark.find().map(KeptSpark::url).orElse(null);
  }

  private static String jdbcUrl(String connection) {
    if (!connection.strip().matches("(?s)sc://[^/;@?#]+/?(;.*)?")) {
      throw new IllegalArgumentException(
          "the connection string is not of the form sc://host[:port][/;key=value...].");
    }
    return "jdbc:kindling:" + connection.strip().substring("sc:".length());
  }

  private static String withoutSecrets(String url) {
    List<String> parts = Splitter.on(';').splitToList(url);
    return Stream.concat(
            Stream.of(parts.get(0)), parts.stream().skip(1).filter(SHOWN.asMatchPredicate()))
        .collect(Collectors.joining(";"));
  }

  /** A tool with a window seldom has this shell's variables, so the URL repeats them. */
  private String withoutHost() {
    String itsProfile = profile != null ? profile : variable("DATABRICKS_CONFIG_PROFILE");
    String itsCluster =
        cluster != null || serverless || profile != null
            ? cluster
            : variable("DATABRICKS_CLUSTER_ID");
    return "jdbc:kindling:"
        + parameter("profile", itsProfile)
        + parameter("cluster", itsCluster)
        + (serverless ? ";serverless=true" : "");
  }

  private static String parameter(String key, @Nullable String value) {
    return value == null ? "" : ";" + key + "=" + value.replace("%", "%25").replace(";", "%3B");
  }

  private static @Nullable String variable(String name) {
    return Strings.emptyToNull(Strings.nullToEmpty(System.getenv(name)).strip());
  }
}
