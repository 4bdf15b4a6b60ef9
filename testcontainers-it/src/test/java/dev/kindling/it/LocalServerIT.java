package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Spark;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The local server's promises: loopback only, a token, no litter, and no orphan. */
@Tag("slow")
class LocalServerIT extends SparkTest {
  @TempDir Path folder;

  @Test
  void itListensOnLoopbackAloneBehindATokenThatNoCommandLineShows() throws Exception {
    LocalSpark server = Servers.local();
    assertThat(server.process().info().commandLine().orElseThrow())
        .doesNotContain(Servers.token(server));
    assertThatThrownBy(
            () ->
                Spark.builder()
                    .environment(Map.of())
                    .remote("sc://127.0.0.1:" + Servers.port(server))
                    .connect())
        .hasMessageContaining("refused the credentials");
    Path process = Path.of("/proc/" + server.process().pid());
    assumeTrue(Files.exists(process), "reads Linux's table of sockets");
    String sockets = Shell.of("sh", "-c", "ls -l \"$0\"/fd || true", process).run().ok();
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("net/tcp", "net/tcp6")) {
      Path file = process.resolve(table);
      (Files.exists(file) ? Files.readAllLines(file) : List.<String>of())
          .stream()
              .map(line -> line.strip().split("\\s+"))
              .filter(
                  cells -> cells[3].equals("0A") && sockets.contains("socket:[" + cells[9] + "]"))
              .forEach(cells -> addresses.add(cells[1]));
    }
    assertThat(addresses)
        .hasSizeGreaterThanOrEqualTo(3)
        .allMatch(address -> address.matches("(0{16}FFFF0000)?0100007F:.*"));
  }

  @Test
  void withNothingConfiguredTheCommandStartsOneThatDiesWithItsParentAndLeavesNothing()
      throws Exception {
    Path work = Files.createDirectory(folder.resolve("work"));
    Process parent =
        Shell.kindling(
                "sql", "select 'ready'; select reflect('java.lang.Thread', 'sleep', 170000L)")
            .unconfigured(folder)
            .in(work)
            .start();
    assertThat(parent.errorReader().readLine())
        .contains("No server is configured, so starting a local Spark 4.2.0");
    assertThat(parent.inputReader().readLine()).contains("ready");
    ProcessHandle server =
        parent
            .descendants()
            .filter(child -> child.info().commandLine().orElse("").contains("kindling-spark-"))
            .findFirst()
            .orElseThrow();
    Path scratch = Path.of(server.info().arguments().orElseThrow()[0].substring(1)).getParent();
    assertThat(scratch).exists();
    server.parent().orElseThrow().destroyForcibly();
    Observe.until(
        "the server ends and removes its folder",
        () -> server.info().command().isEmpty() && !Files.exists(scratch));
    assertThat(work).isEmptyDirectory();
  }

  @Test
  @Tag("soak")
  void aStartedServerIsReusedUntilItIsStopped() throws Exception {
    Object[] start = {
      "local", "start", "--memory", "1g", "--temporary", "--conf", "spark.my.key=7"
    };
    try {
      Shell.kindling(start).unconfigured(folder).run().ok();
      assertThat(Files.getPosixFilePermissions(folder.resolve("kindling/local.properties")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThat(Shell.kindling(start).unconfigured(folder).run().ok())
          .startsWith("running: Spark 4.2.0")
          .contains("its tables end with it")
          .doesNotContain("token");
      assertThat(
              Shell.kindling("local", "start", "--temporary", "--delta")
                  .unconfigured(folder)
                  .run()
                  .err())
          .contains("is running with other settings");
      assertThat(
              Shell.kindling("sql", "set spark.my.key", "--format", "csv", "--local")
                  .env("XDG_STATE_HOME", folder)
                  .run()
                  .ok())
          .isEqualTo("key,value\nspark.my.key,7\n");
      assertThat(
              Shell.kindling("sql", "select 1", "--remote", "sc://127.0.0.1:0")
                  .unconfigured(folder)
                  .run()
                  .code())
          .isEqualTo(3);
    } finally {
      Shell.kindling("local", "stop").unconfigured(folder).run().ok();
    }
    assertThat(Shell.kindling("local", "status").unconfigured(folder).run().code()).isEqualTo(3);
  }

  @Test
  void aServerThatCannotBeProtectedOrStartedSaysWhy() {
    assertThatThrownBy(() -> LocalSpark.builder().version("3.5.7").start())
        .hasMessageContaining("check no token");
    assertThatThrownBy(() -> LocalSpark.builder().memory("lots").start())
        .hasMessageContainingAll("exited with code 1", "-Xmxlots");
  }
}
