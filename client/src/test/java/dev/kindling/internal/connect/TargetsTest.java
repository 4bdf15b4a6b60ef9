package dev.kindling.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.kindling.ConnectionException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings only: nothing here opens a connection. */
class TargetsTest {
  private static Endpoint resolve(String remote, String... variables) {
    Settings settings = new Settings();
    settings.remote = remote;
    settings.environment =
        IntStream.range(0, variables.length / 2)
            .boxed()
            .collect(Collectors.toMap(i -> variables[2 * i], i -> variables[2 * i + 1]));
    return Targets.resolve(settings);
  }

  @Test
  void theWholeGrammarIsRead() {
    Endpoint endpoint =
        resolve(
            "sc://[::1]:443/;token=a%3Bb+c==;user_id=me;user_agent=job;x-team=old;x-team=blue;session_id=550E8400-E29B-41D4-A716-446655440000;grpc_max_message_size=99;grpc_keepalive_time_ms=1000;");
    assertThat(endpoint).hasToString("[::1]:443");
    assertThat(endpoint.credentials.get())
        .containsExactly(entry("authorization", "Bearer a;b+c=="));
    assertThat(endpoint.headers).containsExactly(entry("x-team", "blue"));
    assertThat(
            List.of(
                endpoint.userId,
                endpoint.userAgent,
                endpoint.sessionId,
                endpoint.maxMessageBytes,
                endpoint.keepalive))
        .containsExactly(
            "me",
            "job",
            "550e8400-e29b-41d4-a716-446655440000",
            99,
            new Endpoint.Keepalive(1000, 20_000, false));
  }

  @Test
  void theEnvironmentFillsIn() {
    Endpoint endpoint =
        resolve(
            null,
            "SPARK_REMOTE",
            "sc://spark.example",
            "SPARK_CONNECT_AUTHENTICATE_TOKEN",
            "t",
            "SPARK_USER",
            "ci",
            "SPARK_CONNECT_USER_AGENT",
            "nightly");
    assertThat(List.of(endpoint.description, endpoint.tls, endpoint.userId, endpoint.userAgent))
        .containsExactly("spark.example:15002 (from SPARK_REMOTE)", true, "ci", "nightly");
    assertThatThrownBy(() -> resolve(null))
        .hasMessageContainingAll("SPARK_REMOTE", "kindling-databricks", "LocalSpark");
    assertThatThrownBy(() -> resolve(null, "DATABRICKS_HOST", "w.example"))
        .hasMessageContaining("Add dev.kindling:kindling-databricks");
  }

  @ParameterizedTest
  @CsvSource({
    "sc://spark.example,false",
    "sc://spark.example/;use_ssl=TRUE,true",
    "sc://spark.example/;token=t,true",
    "sc://spark.example/;Authorization=t,true",
    "sc://localhost.example/;token=t,true",
    "sc://127.0.0.1.example/;token=t,true",
    "sc://localhost/;token=t,false",
    "sc://127.0.0.1/;token=t,false"
  })
  void aTokenLeavesThisMachineOnlyInTls(String url, boolean tls) {
    assertThat(resolve(url).tls).isEqualTo(tls);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      https://h/;token=s3cret | does not begin with sc://
      sc://:1/;token=s3cret | has no host
      sc://me:s3cret@h | has a user before the host
      sc://h:s3cret | the port is not a number
      sc://h:70000 | the port 70000
      sc://h/?token=s3cret | has a path or query
      sc://h/;s3cret | parameter 1 is not key=value
      sc://h/;token= | token has no value
      sc://h/;token=s3cret%zz | the value of token has a %
      sc://h/;use_ssl=s3cret | use_ssl is neither true nor false
      sc://h/;session_id=s3cret | session_id is not a UUID
      sc://h/;grpc_max_message_size=-1 | grpc_max_message_size is not a number
      sc://h/;token=s3cret;use_ssl=false | would send a token in clear text to h
      """)
  void aBadStringIsRefusedByItsBadPartAndNeverEchoed(String url, String problem) {
    assertThatThrownBy(() -> resolve(url))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void httpsProxyIsUsedForTlsToOtherMachines() {
    String url = "sc://spark.corp.example/;use_ssl=true";
    assertThat(resolve(url, "HTTPS_PROXY", "proxy.example:3128", "NO_PROXY", "orp.example").proxy)
        .hasToString("http://proxy.example:3128");
    assertThat(
            resolve(url, "https_proxy", "proxy.example:3128", "no_proxy", "a, .corp.example").proxy)
        .isNull();
    assertThat(resolve("sc://localhost/;token=t", "HTTPS_PROXY", "proxy.example:3128").proxy)
        .isNull();
    assertThatThrownBy(() -> resolve(url, "HTTPS_PROXY", "socks5://me:s3cret@p:1"))
        .hasMessageContaining("HTTPS_PROXY is not")
        .hasMessageNotContaining("s3cret");
  }
}
