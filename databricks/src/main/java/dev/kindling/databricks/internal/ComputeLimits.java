package dev.kindling.databricks.internal;

import com.databricks.sdk.service.compute.ClusterDetails;
import com.databricks.sdk.service.compute.DataSecurityMode;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What Databricks' documentation says that a kind of compute cannot do.
 *
 * @param functionsProblem why no function can run there, or null if one may
 */
record ComputeLimits(@Nullable String functionsProblem, List<String> notes) {
  static final ComputeLimits SERVERLESS =
      new ComputeLimits(
          null,
          List.of(
              "Serverless compute gives a function 1 GB of memory and no internet.",
              "It allows no function inside a higher-order function such as transform or filter.",
              "Databricks' documents disagree on whether it runs JVM functions from a client at all."));

  private static final Pattern RUNTIME = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})");
  private static final int JAVA_17 = 1600;
  private static final int STANDARD_APPLY = 1504;
  private static final int STANDARD_SCALARS = 1402;

  static ComputeLimits of(ClusterDetails cluster) {
    String runtime = Strings.nullToEmpty(cluster.getSparkVersion());
    Matcher numbers = RUNTIME.matcher(runtime);
    int release =
        numbers.lookingAt()
            ? Integer.parseInt(numbers.group(1)) * 100 + Integer.parseInt(numbers.group(2))
            : Integer.MAX_VALUE;
    DataSecurityMode mode = cluster.getDataSecurityMode();
    boolean standard =
        mode == DataSecurityMode.USER_ISOLATION
            || mode == DataSecurityMode.DATA_SECURITY_MODE_STANDARD;
    List<String> notes = new ArrayList<>();
    if (standard && release < STANDARD_APPLY) {
      notes.add(
          "On standard compute, apply needs runtime 15.4, and scalar functions need 14.2 (15.2 on ARM). This is "
              + runtime
              + ".");
    }
    if (standard) {
      notes.add(
          "Standard compute runs functions in a sandbox, where logs, counters and child processes may be unavailable.");
    }
    if (mode == DataSecurityMode.NONE || (mode != null && mode.name().startsWith("LEGACY_"))) {
      notes.add(
          "Spark Connect needs Unity Catalog, which the access mode "
              + mode
              + " lacks. Choose standard or dedicated.");
    }
    String problem =
        standard && release < STANDARD_SCALARS
            ? "standard compute runs no JVM function before runtime 14.2, and %s has %s.\n  Use runtime 16.4 or later. Queries work as they are."
                .formatted(cluster.getClusterName(), runtime)
            : javaProblem(cluster, release);
    return new ComputeLimits(problem, notes);
  }

  private static @Nullable String javaProblem(ClusterDetails cluster, int release) {
    String jdk =
        Objects.requireNonNullElse(cluster.getSparkEnvVars(), Map.<String, String>of())
            .getOrDefault("JNAME", "");
    if (release >= JAVA_17 || jdk.matches("zulu(17|2\\d).*")) {
      return null;
    }
    return "functions need Java 17 on the cluster, but %s has runtime %s, which runs Java %d.\n  Use runtime 16.4 or later, or set the cluster's environment variable JNAME=zulu17-ca-amd64. Queries work as they are."
        .formatted(
            cluster.getClusterName(), cluster.getSparkVersion(), jdk.startsWith("zulu11") ? 11 : 8);
  }
}
