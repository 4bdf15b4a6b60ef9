package dev.kindling.it;

import static dev.kindling.it.support.StandInWorkspace.CLIENT_ID;
import static dev.kindling.it.support.StandInWorkspace.CLIENT_SECRET;
import static dev.kindling.it.support.StandInWorkspace.CLUSTER;
import static dev.kindling.it.support.StandInWorkspace.PERSONAL_TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.FunctionException;
import dev.kindling.Spark;
import dev.kindling.SparkBuilder;
import dev.kindling.Table;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Pipes;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.it.support.StandInWorkspace;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The Databricks module against a stand-in workspace. Every test names the SDK's auth type and its
 * whole environment, so the SDK's default chain never looks for a cloud's metadata service.
 */
@Timeout(120)
@Tag("slow")
class DatabricksIT {
  @TempDir static Path keys;
  @TempDir Path home;
  private StandInWorkspace workspace;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeAll
  static void makeKeys() throws Exception {
    StandInWorkspace.makeKeys(keys);
  }

  @BeforeEach
  void open() throws Exception {
    workspace = new StandInWorkspace(Servers.local(), keys);
    environment.putAll(
        Map.of(
            "HOME",
            home.toString(),
            "KINDLING_CA_FILE",
            keys.resolve("ca.pem").toString(),
            "DATABRICKS_HOST",
            workspace.host(),
            "DATABRICKS_CLUSTER_ID",
            CLUSTER,
            "DATABRICKS_AUTH_TYPE",
            "pat",
            "DATABRICKS_TOKEN",
            PERSONAL_TOKEN));
  }

  @AfterEach
  void close() throws IOException {
    if (workspace != null) {
      workspace.close();
    }
  }

  private SparkBuilder builder() {
    return Spark.builder().environment(environment);
  }

  private void signInWith(String type, Map<String, String> variables) {
    environment.remove("DATABRICKS_TOKEN");
    environment.put("DATABRICKS_AUTH_TYPE", type);
    environment.putAll(variables);
  }

  private void signInAsServicePrincipal() {
    signInWith(
        "oauth-m2m",
        Map.of("DATABRICKS_CLIENT_ID", CLIENT_ID, "DATABRICKS_CLIENT_SECRET", CLIENT_SECRET));
  }

  private static String describe(SparkBuilder builder) {
    try (Spark spark = builder.connect()) {
      assertThat(spark.range(3).count()).isEqualTo(3);
      return spark.toString();
    }
  }

  private void assertRefused(Reason reason, String... parts) {
    List<ConnectionException> errors = new ArrayList<>();
    String log =
        Observe.stderr(
            () -> errors.add(assertThrows(ConnectionException.class, builder()::connect)));
    assertThat(errors.get(0))
        .hasMessageContainingAll(parts)
        .extracting(ConnectionException::reason)
        .isEqualTo(reason);
    environment.forEach(
        (name, value) ->
            assertThat(
                    name.matches(".*(TOKEN|SECRET)")
                        && (log + Throwables.getStackTraceAsString(errors.get(0))).contains(value))
                .as(name + " is shown")
                .isFalse());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("soak")
  void theMtcarsWorkflowGivesTheSameOnAClusterAndOnServerless(boolean serverless) throws Exception {
    signInAsServicePrincipal();
    Path example = Checkout.ROOT.resolve("examples/Mtcars.java");
    Shell shell =
        (serverless
                ? Shell.kindling("run", "--serverless", example)
                : Shell.kindling("run", example))
            .unconfigured(home);
    environment.forEach(shell::env);
    Shell.Exit exit = shell.run();
    ExamplesIT.assertMtcarsOutput(exit.ok());
    assertThat(exit.err())
        .contains(
            serverless
                ? "Databricks serverless (from DATABRICKS_HOST)"
                : "cluster \"analysis\" (" + CLUSTER + ", runtime 17.3.x-scala2.13, RUNNING)")
        .doesNotContain(CLIENT_SECRET, "oauth-");
  }

  @Test
  void aWriteDoesWithoutTheSettingsThatServerlessKeepsToItself() {
    signInAsServicePrincipal();
    String table = SparkTest.freshName();
    try (Spark spark = builder().serverless().connect()) {
      spark.range(2).write().table(table);
      spark.range(3).write().overwrite().table(table);
      spark.range(1).write().append().table(table);
      assertThat(spark.table(table).count()).isEqualTo(4);
      spark.sql("drop table " + table);
    }
  }

  @Test
  void aQueryOutlastsItsTokens() {
    signInAsServicePrincipal();
    try (Spark spark = builder().connect()) {
      Table slow =
          spark
              .range(1)
              .apply(
                  "id long",
                  f -> {
                    Thread.sleep(5000);
                    return f;
                  });
      workspace.tokensUsed.clear();
      assertThat(slow.count()).isOne();
    }
    assertThat(workspace.gateway.calls.count("ReattachExecute")).isGreaterThanOrEqualTo(2);
    assertThat(workspace.tokensUsed).hasSizeGreaterThanOrEqualTo(3);
  }

  @Test
  void githubsIdentityIsExchangedForAToken() {
    signInWith(
        "github-oidc",
        Map.of(
            "DATABRICKS_CLIENT_ID",
            CLIENT_ID,
            "ACTIONS_ID_TOKEN_REQUEST_URL",
            workspace.host() + "/github?v=1",
            "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
            StandInWorkspace.GITHUB_TOKEN));
    assertThat(describe(builder())).contains("analysis");
  }

  @Test
  void theCommandLinesLoginIsUsed() throws IOException {
    Path cli =
        Files.writeString(
            home.resolve("databricks"),
            """
        #!/bin/sh
        case "$1 $2" in
          "auth token") echo '{"access_token":"%s","token_type":"Bearer","expiry":"2999-01-01T00:00:00Z"}' ;;
          *) echo '{"Major":0,"Minor":250,"Patch":0}' ;;
        esac
        """
                .formatted(PERSONAL_TOKEN));
    assertThat(cli.toFile().setExecutable(true)).isTrue();
    signInWith("databricks-cli", Map.of("DATABRICKS_CLI_PATH", cli.toString()));
    assertThat(describe(builder())).contains("analysis");
  }

  @Test
  void codeWinsOverSparkRemoteAndThatOverVariablesAndThoseOverProfiles() throws IOException {
    String section =
        "[%s]\nhost = "
            + workspace.host()
            + "\nauth_type = pat\ntoken = "
            + PERSONAL_TOKEN
            + "\n%s\n";
    Files.writeString(
        home.resolve(".databrickscfg"),
        section.formatted("DEFAULT", "cluster_id = " + CLUSTER)
            + section.formatted("free", "serverless_compute_id = auto"));
    assertThat(describe(builder())).contains("(from DATABRICKS_HOST)");
    environment.putAll(
        Map.of("SPARK_REMOTE", Servers.local().url(), "DATABRICKS_TOKEN", "another-workspaces"));
    assertThat(describe(builder())).contains("(from SPARK_REMOTE)");
    assertThat(describe(builder().profile("free"))).contains("serverless (from profile free)");
    assertThat(describe(builder().profile("free").cluster(CLUSTER))).contains("analysis");
    environment.keySet().retainAll(Set.of("HOME", "KINDLING_CA_FILE"));
    assertThat(describe(builder())).contains("analysis", "(from the default profile)");
    environment.put("DATABRICKS_CONFIG_PROFILE", "typo");
    assertRefused(Reason.SETTINGS, "no typo profile");
  }

  @Test
  void aNamedProfileWinsOverAnotherCloudsCredentials() throws IOException {
    // With no auth type, the SDK refuses two kinds of credentials. A token is the first that it
    // tries.
    Files.writeString(
        home.resolve(".databrickscfg"),
        "[dev]\nhost = %s\ntoken = %s\ncluster_id = %s\n"
            .formatted(workspace.host(), PERSONAL_TOKEN, CLUSTER));
    environment.put("ARM_CLIENT_ID", "for-terraform");
    assertThat(describe(builder().profile("dev"))).contains("(from profile dev)");
  }

  @Test
  void anIpAccessListGivesItsOwnReason() {
    workspace.blocksThisAddress = true;
    assertRefused(Reason.NETWORK, "192.0.2.7 is blocked by Databricks IP ACL", "VPN");
  }

  @Test
  void aBusyWorkspaceIsAskedAgain() {
    workspace.busyCalls.set(1);
    assertThat(describe(builder())).contains("analysis");
  }

  @Test
  void doctorNamesTheLimitsOfServerless() throws Exception {
    Shell shell = Shell.kindling("doctor", "--serverless").unconfigured(home);
    environment.forEach(shell::env);
    assertThat(shell.run().ok())
        .contains("note     limit: Serverless compute gives a function 1 GB");
  }

  @Test
  void aStartingClusterIsAwaitedAndAStoppedOneIsStartedOnlyWhenAsked() {
    workspace.states.addFirst("PENDING");
    assertThat(Observe.stderr(() -> describe(builder())))
        .contains("Waiting for the Databricks cluster \"analysis\"", "PENDING");
    workspace.states.clear();
    workspace.states.add("TERMINATED");
    assertRefused(Reason.COMPUTE, "is stopped", "--start-cluster");
    assertThat(workspace.starts).hasValue(0);
    assertThat(describe(builder().startCluster())).contains("RUNNING");
    assertThat(workspace.starts).hasValue(1);
  }

  @Test
  void eachMistakeHasItsOwnMessage() throws IOException {
    environment.put("DATABRICKS_CLUSTER_ID", "0000-typo&x");
    assertRefused(Reason.COMPUTE, "has no cluster 0000-typo&x");
    environment.put("DATABRICKS_TOKEN", "dapi-wrong-token");
    assertRefused(Reason.SIGN_IN, "refused the credentials");
    signInWith(
        "oauth-m2m",
        Map.of(
            "DATABRICKS_CLIENT_ID", CLIENT_ID, "DATABRICKS_CLIENT_SECRET", "wrong-client-secret"));
    assertRefused(Reason.SIGN_IN, "Signing in to " + workspace.host() + " failed");
    signInWith("pat", Map.of("DATABRICKS_TOKEN", PERSONAL_TOKEN));
    workspace.isWebsite = true;
    assertRefused(Reason.NETWORK, "not as a Databricks workspace");
    environment.remove("KINDLING_CA_FILE");
    assertRefused(Reason.NETWORK, "KINDLING_CA_FILE");
    workspace.close();
    assertRefused(Reason.NETWORK, "Cannot reach the workspace " + workspace.host());
    environment.remove("DATABRICKS_CLUSTER_ID");
    assertRefused(Reason.SETTINGS, "names no compute");
  }

  @Test
  void anOldRuntimeRunsQueriesAndNamesItsJavaForFunctions() {
    workspace.runtime = "15.4.x-scala2.12";
    try (Spark spark = builder().connect()) {
      assertThat(spark.range(1).count()).isOne();
      assertThatThrownBy(() -> spark.range(1).apply(f -> f))
          .isInstanceOf(FunctionException.class)
          .hasMessageContainingAll("15.4.x-scala2.12", "Java 8", "16.4");
    }
  }

  @Test
  void aConnectionStringUsesTlsOnlyWithATrustedCertificate() {
    String url =
        "sc://localhost:"
            + workspace.port()
            + "/;use_ssl=true;token="
            + PERSONAL_TOKEN
            + ";x-databricks-cluster-id="
            + CLUSTER;
    for (String version : List.of("TLSv1.2", "TLSv1.3")) {
      workspace.tlsVersion = version;
      assertThat(describe(builder().remote(url))).contains("localhost:" + workspace.port());
    }
    assertThatThrownBy(() -> builder().remote(url.replace("localhost", "127.0.0.1")).connect())
        .hasMessageContaining("certificate is not trusted for this host");
    environment.remove("KINDLING_CA_FILE");
    assertThatThrownBy(() -> builder().remote(url).connect())
        .hasMessageContaining("certificate is not trusted");
    assertThatThrownBy(() -> Spark.connect(Servers.local().url() + ";use_ssl=true"))
        .isInstanceOf(ConnectionException.class);
  }

  @Test
  void restAndGrpcGoThroughAProxyThatAsksForAPassword() throws IOException {
    AtomicInteger tunnels = new AtomicInteger();
    String login = Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));
    try (Pipes proxy =
        new Pipes(new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
          @Override
          protected void serve(Socket client) throws IOException {
            StringBuilder request = new StringBuilder();
            while (request.indexOf("\r\n\r\n") < 0) {
              request.append((char) new DataInputStream(client.getInputStream()).readByte());
            }
            boolean allowed =
                request.indexOf("CONNECT localhost:" + workspace.port()) == 0
                    && request.indexOf(login) > 0;
            client
                .getOutputStream()
                .write(
                    (allowed
                            ? "HTTP/1.1 200 OK\r\n\r\n"
                            : "HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm=\"p\"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
                        .getBytes(UTF_8));
            if (allowed) {
              tunnels.incrementAndGet();
              join(client, dial(workspace.port()));
            }
          }
        }) {
      assertThat(describe(builder().proxy("http://me:p%40ss@127.0.0.1:" + proxy.port())))
          .contains("analysis");
      assertThat(tunnels).hasValueGreaterThanOrEqualTo(2);
    }
  }
}
