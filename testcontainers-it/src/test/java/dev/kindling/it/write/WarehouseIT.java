package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Shell;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command's lasting warehouse. Each command here starts a Spark of its own. */
@Timeout(300)
@Tag("slow")
class WarehouseIT {
  @TempDir Path home;

  private Shell kindling(Object... arguments) {
    return Shell.kindling(arguments).unconfigured(home).in(home);
  }

  private Path warehouse() {
    return home.resolve("kindling/warehouse");
  }

  @AfterEach
  void stop() throws Exception {
    kindling("local", "stop").run().ok();
  }

  /** The archive was saved in another folder, by the commands in the README beside it. */
  @Test
  void aWarehouseOfFormat1OpensWhole() throws Exception {
    unzip(Checkout.resource("warehouse/format-1.zip"), warehouse());
    String script =
        """
        insert into shop.orders values (4, 1.00, '008');
        select concat_ws(' ', id, price, zip) x from shop.orders
        union all select concat_ws(' ', id, coalesce(text, 'null')) from notes
        union all select concat_ws(' ', zip, n) from shop.by_zip
        order by x""";
    assertThat(kindling("sql", script, "--format", "tsv").run().ok())
        .isEqualTo(
            "x\n007 2\n008 1\n1 2.50 007\n1 a\\nb\n2 10.75 007\n2 null\n3 0.10 7\n4 1.00 008\n7 1\n");
    assertThat(warehouse().resolve("tables/shop.db/orders/zip=008")).isNotEmptyDirectory();
  }

  @Test
  @Tag("soak")
  void tablesOutliveCommandsThatRunAtOnceAStopAndACrash() throws Exception {
    ExecutorService two = Executors.newFixedThreadPool(2);
    try {
      List<Callable<String>> uploads =
          List.of(
              () -> kindling("upload", "-", "t", "--append").input("x\n1\n").run().ok(),
              () -> kindling("upload", "-", "t", "--append").input("x\n2\n").run().ok());
      for (Future<String> upload : two.invokeAll(uploads)) {
        upload.get();
      }
    } finally {
      two.shutdown();
    }
    String started = kindling("local", "start", "--memory", "1g").run().ok();
    assertThat(started).contains("warehouse: " + warehouse());
    kindling("upload", "-", "t", "--append").input("x\n3\n").run().ok();
    // Delta takes a second server, beside the kept one.
    kindling("upload", "-", "d", "--upsert", "x", "--table-format", "delta")
        .input("x\n40\n")
        .run()
        .ok();
    assertThat(
            kindling("sql", "create table u as select 500 x; show tables", "--format", "csv")
                .run()
                .ok())
        .contains(",d,");
    ProcessHandle server =
        ProcessHandle.of(Long.parseLong(started.replaceFirst("(?s).*process (\\d+).*", "$1")))
            .orElseThrow();
    server.destroyForcibly();
    String sum = "select sum(x) n from (table t union all table d union all table u)";
    assertThat(kindling("sql", sum, "--format", "csv").run().ok()).isEqualTo("n\n546\n");
    assertThat(home.toFile().list()).containsExactly("kindling");
  }

  @Test
  void resetAsksFirst() throws Exception {
    unzip(Checkout.resource("warehouse/format-1.zip"), warehouse());
    Shell.Exit declined = kindling("local", "reset").input("\n").run();
    assertThat(declined.code()).isEqualTo(2);
    assertThat(declined.err()).startsWith("Remove every table in " + warehouse() + "?");
    assertThat(warehouse().resolve("tables")).isNotEmptyDirectory();
    kindling("local", "reset").input("y\n").run().ok();
    assertThat(warehouse().toFile().list()).containsExactly("servers.lock");
    assertThat(kindling("local", "status").run().out())
        .isEqualTo("warehouse: " + warehouse() + "\n");
  }

  @Test
  void aLaterFormatIsLeftAlone() throws Exception {
    Files.writeString(Files.createDirectories(warehouse()).resolve("format"), "2\n");
    assertThat(kindling("sql", "select 1").run().err())
        .contains("has format 2, and this release reads format 1");
    assertThat(warehouse().toFile().list()).containsExactly("format");
  }

  private static void unzip(Path archive, Path folder) throws IOException {
    Files.createDirectories(folder.getParent());
    try (FileSystem zip = FileSystems.newFileSystem(archive);
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.toList()) {
        Files.copy(entry, folder.resolve(entry.toString().substring(1)));
      }
    }
  }
}
