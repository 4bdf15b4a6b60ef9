package dev.kindling.pins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import dev.kindling.testing.WebServer;
import dev.kindling.testing.WebServer.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UrlBoardTest {
  private static final PinOptions CSV = PinOptions.defaults().type("csv");

  @TempDir Path folder;
  @TempDir Path home;
  private volatile WebServer.Handler handler = request -> files().answer(request);
  private final WebServer web = new WebServer(request -> handler.answer(request));

  private WebServer.Handler files() {
    return WebServer.files(folder);
  }

  private Board board() {
    return Board.url(web.uri(), Map.of()).cacheIn(home.resolve("cache"));
  }

  private void publish(String name, long x) {
    Board.folder(folder).write(name, Frame.row("x", x), CSV);
    Board.folder(folder).writeManifest();
  }

  @AfterEach
  void stop() {
    web.close();
  }

  @Test
  void givesWhatTheFolderThatRPublishedGives() {
    handler = WebServer.files(Fixtures.fromR());
    Board local = Board.folder(Fixtures.fromR());
    assertThat(board().names()).isEqualTo(local.names());
    assertThat(board().versions("air")).isEqualTo(local.versions("air"));
    assertThat(board().meta("air")).isEqualTo(local.meta("air"));
    assertThat(board().read("air")).isEqualTo(local.read("air"));
  }

  @Test
  void aVersionIsDownloadedOnceAndANewOneIsSeen() {
    publish("p", 1);
    board().read("p");
    assertThat(board().read("p").longs("x")).containsExactly(1);
    assertThat(web.count("p.csv")).isEqualTo(1);
    publish("p", 2);
    assertThat(board().read("p").longs("x")).containsExactly(2);
  }

  @Test
  void namesMayHoldWhatAddressesMayNot() {
    publish("a b#c?d%e+é:f", 1);
    assertThat(board().read("a b#c?d%e+é:f").longs("x")).containsExactly(1);
  }

  @Test
  void aDamagedCopyInTheCacheIsFetchedAgain() throws IOException {
    publish("p", 1);
    Files.writeString(board().download("p").get(0), "x");
    assertThat(board().read("p").longs("x")).containsExactly(1);
  }

  @Test
  void aDownloadThatBreaksIsRepeatedFromItsStart() {
    publish("p", 12345678);
    handler =
        request -> {
          Response whole = files().answer(request);
          return request.path().endsWith(".csv") && web.count(".csv") == 1
              ? whole.cutShort()
              : whole;
        };
    assertThat(board().read("p").longs("x")).containsExactly(12345678);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "a page that asks for a login"})
  void aFileOfAnotherSizeIsNotKept(String served) throws IOException {
    publish("p", 1);
    handler =
        request -> request.path().endsWith(".csv") ? Response.ok(served) : files().answer(request);
    assertThatThrownBy(() -> board().read("p")).hasMessageContaining("bytes");
    assertThat(Fixtures.filesUnder(home)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../../out", "sub/../../../out", "..\\..\\out", "..", "C:out", "HOME/out"})
  void aFileNameCannotLeaveTheCache(String name) throws IOException {
    Fixtures.pin(folder, "file: '" + name.replace("HOME", home.toString()) + "'\napi_version: 1");
    assertThatThrownBy(() -> board().download("p")).hasMessageContaining("not a plain name");
    assertThat(Fixtures.filesUnder(home)).isEmpty();
  }

  @Test
  void aManifestCannotNameAFileOnThisMachine() throws IOException {
    Files.writeString(folder.resolve("_pins.yaml"), "p: ['" + home.toUri() + "']");
    assertThatThrownBy(() -> board().download("p")).hasMessageContaining("is no web address");
  }

  @Test
  void aSingleFileIsFetchedAgainOnlyWhenItHasChanged() throws IOException {
    List<Integer> statuses = new ArrayList<>();
    handler =
        request -> {
          Response response = files().answer(request);
          statuses.add(response.status());
          return response;
        };
    Board board = Board.urls(Map.of("p", web.uri().resolve("t.csv"))).cacheIn(home);
    for (int x : new int[] {1, 1, 2}) {
      Files.writeString(folder.resolve("t.csv"), "x\n" + x + "\n");
      assertThat(board.read("p").longs("x")).containsExactly(x);
    }
    assertThat(statuses).containsExactly(200, 304, 200);
  }

  @Test
  void aVanityUrlThatMovesOnDuringADownloadDoesNotMixVersions() throws IOException {
    Path version = Fixtures.pin(folder, "file: p.csv\ntitle: old");
    handler =
        request -> {
          if (request.path().endsWith(".csv")) {
            Files.writeString(version.resolve("data.txt"), "file: p.csv\ntitle: new");
          }
          return WebServer.files(version).answer(request);
        };
    assertThatThrownBy(() -> board().download("pin")).hasMessageContaining("got a new version");
    assertThat(board().meta("pin").title()).isEqualTo("new");
  }

  @Test
  void aFolderWithNoManifestSaysHowToMakeOne() {
    assertThatThrownBy(() -> board().names()).hasMessageContaining("write_board_manifest()");
  }

  @Test
  void itIsReadOnly() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board().write("p", Frame.row("x", 1)))
        .withMessageContaining("read-only");
  }
}
