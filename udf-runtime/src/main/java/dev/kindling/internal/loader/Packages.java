package dev.kindling.internal.loader;

import java.util.regex.Pattern;

/** The one list of which classes travel, which the cluster has, and which belong to the client. */
public final class Packages {
  /** Where a class is at home. */
  public enum Home {
    /** In the runtime jar, which each connection uploads once. */
    RUNTIME,
    /** In the codec jar, which travels like a library with a function that uses it. */
    CODEC,
    /**
     * In the jar of R and Python functions and of models, which travels like a library with one of
     * them.
     */
    POLYGLOT,
    /** The server's own, and never shipped. */
    SERVER,
    /** Kindling's client, which never travels. */
    CLIENT,
    /** The JDK's, a library's or the user's. */
    ELSEWHERE
  }

  /**
   * The packages of a user's logging libraries. They are joined at run time, since the build of the
   * JDBC driver's jar would rewrite a constant to name the driver's own copies.
   */
  public static final String SLF4J = String.join(".", "org", "slf4j");

  public static final String COMMONS_LOGGING =
      String.join(".", "org", "apache", "commons", "logging");

  private static final String KINDLING = "dev.kindling.";
  private static final Pattern RUNTIME =
      Pattern.compile("(frame|udf|internal\\.(loader|report|spark|state|task|util|vector))\\..*");
  private static final Pattern CODEC =
      Pattern.compile("(Csv|ArrowIpc)(\\$.*)?|internal\\.(arrow|csv|rds)\\..*");
  private static final Pattern POLYGLOT =
      Pattern.compile(
          "(polyglot|internal\\.(polyglot|scoring|http))\\..*|pins\\.Vetiver(Model|Endpoint)");
  private static final Pattern CLIENT =
      Pattern.compile("(internal|local|cli|databricks|jdbc|pins|spi|tools)\\..*|[^.]+");

  private Packages() {}

  /** The home of a class, named with dots. */
  public static Home homeOf(String className) {
    if (!className.startsWith(KINDLING)) {
      boolean server =
          className.startsWith("org.apache.spark.") || className.startsWith("org.apache.hadoop.");
      return server ? Home.SERVER : Home.ELSEWHERE;
    }
    String rest = className.substring(KINDLING.length());
    if (RUNTIME.matcher(rest).matches()) {
      return Home.RUNTIME;
    }
    if (CODEC.matcher(rest).matches()) {
      return Home.CODEC;
    }
    if (POLYGLOT.matcher(rest).matches()) {
      return Home.POLYGLOT;
    }
    return CLIENT.matcher(rest).matches() ? Home.CLIENT : Home.ELSEWHERE;
  }

  /** Whether a class is on the cluster before any function arrives, the JDK's aside. */
  public static boolean isOnCluster(String className) {
    Home home = homeOf(className);
    return home == Home.RUNTIME || home == Home.SERVER;
  }
}
