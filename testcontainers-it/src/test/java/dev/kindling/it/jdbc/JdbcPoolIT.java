package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariDataSource;
import dev.kindling.Spark;
import dev.kindling.internal.proto.ReleaseSessionRequest;
import dev.kindling.internal.proto.SparkConnectServiceGrpc;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLRecoverableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("soak")
class JdbcPoolIT extends JdbcTest {
  @Test
  void oneOfHikarisConnectionsSeesWhatAnotherWrote() throws SQLException {
    run("create table shared (n int) using parquet");
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url());
      pool.setMaximumPoolSize(2);
      try (Connection reader = pool.getConnection();
          Connection writer = pool.getConnection()) {
        assertThat(row(reader, "select count(*) from shared").getInt(1)).isZero();
        prepare(writer, "insert into shared values (1)").execute();
        assertThat(row(reader, "select count(*) from shared").getInt(1)).isEqualTo(1);
      }
    }
  }

  /** Ends a session on the server, as its expiry does. */
  private static void release(Gateway gateway, String session) {
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress(
                "127.0.0.1", gateway.port(), InsecureChannelCredentials.create())
            .build();
    try {
      var request = ReleaseSessionRequest.newBuilder().setSessionId(session);
      request.getUserContextBuilder().setUserId("pooled");
      SparkConnectServiceGrpc.newBlockingStub(channel).releaseSession(request.build());
    } catch (StatusRuntimeException e) {
      // A server without MLlib fails while it tidies, after it has dropped the session.
      assertThat(e).hasMessageContaining("spark/ml");
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void aLostSessionMakesTheConnectionInvalidForGood() throws Exception {
    String session = UUID.randomUUID().toString();
    try (Gateway gateway = new Gateway(Servers.local());
        Connection through =
            DriverManager.getConnection(
                jdbcUrl(gateway.url()) + ";session_id=" + session, "pooled", "")) {
      assertThat(through.isValid(60)).isTrue();
      release(gateway, session);
      assertThat(List.of(through.isValid(60), through.isValid(60))).containsExactly(false, false);
      assertThatThrownBy(() -> row(through, "select 1"))
          .isInstanceOf(SQLRecoverableException.class)
          .hasFieldOrPropertyWithValue("SQLState", "08006");
    }
  }

  @Test
  void aServerThatIsGoneIsInvalidAndPassesTheNetworkTimeout() throws Exception {
    Connection through;
    try (Gateway gateway = new Gateway(Servers.local())) {
      through = DriverManager.getConnection(jdbcUrl(gateway.url()));
      gateway.gate =
          (method, headers) -> {
            throw Status.UNAVAILABLE.asRuntimeException();
          };
      assertThat(through.isValid(1)).isFalse();
      through.setNetworkTimeout(Runnable::run, 100);
      assertThatThrownBy(() -> row(through, "select 1")).hasMessageContaining("network timeout");
    }
    assertThat(through.isClosed()).isTrue();
  }

  @Test
  void aRefusedTokenIsInNoPartOfTheError() {
    String url = "jdbc:kindling://127.0.0.1:" + Servers.port(Servers.local());
    Throwable error = catchThrowable(() -> DriverManager.getConnection(url, "me", "wrong-s3cr3t"));
    assertThat(error).isInstanceOf(SQLInvalidAuthorizationSpecException.class);
    assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("s3cr3t");
  }

  private static Set<Thread> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("(kindling|grpc).*"))
        .collect(Collectors.toSet());
  }

  /** A hook that stayed would hold its connection's transport. */
  @Test
  void twoHundredConnectionsLeaveNoThreadsOrHooks() throws Exception {
    Set<Thread> before = ourThreads();
    List<WeakReference<Object>> transports = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      try (Connection another = DriverManager.getConnection(serverUrl())) {
        if (i % 50 == 0) {
          assertThat(row(another, "select * from range(100000)").getLong(1)).isZero();
        }
        transports.add(
            new WeakReference<>(field(field(another.unwrap(Spark.class), "session"), "transport")));
      }
    }
    Observe.until("the threads end", () -> before.containsAll(ourThreads()));
    Observe.until(
        "nothing holds a connection",
        () -> {
          System.gc();
          return transports.stream().allMatch(transport -> transport.get() == null);
        });
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    var field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
