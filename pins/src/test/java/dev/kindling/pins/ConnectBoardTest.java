package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import dev.kindling.testing.FakeConnect;
import dev.kindling.testing.WebServer.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectBoardTest {
  private static final PinOptions CSV = PinOptions.defaults().type("csv");

  private final FakeConnect connect = new FakeConnect();
  private Board board;

  @BeforeEach
  void publish(@TempDir Path cache) throws IOException {
    board = Board.connect(connect.environment()).cacheIn(cache);
    for (Path version : Fixtures.versions("air")) {
      connect.publish("ben", "air", version);
    }
  }

  @AfterEach
  void stop() {
    connect.close();
  }

  @Test
  void listsEveryPageOfPins() throws IOException {
    connect.publish("ana", "cars", Fixtures.versions("cars").get(0));
    connect.publish("ana", "iris", Fixtures.versions("iris").get(0));
    assertThat(board.names()).containsExactly("ana/cars", "ana/iris", "ben/air");
  }

  @Test
  void readsTheActiveBundleEvenIfItIsNotTheLast() {
    assertThat(board.read("ben/air").rowCount()).isEqualTo(153);
    connect.contents().get(0).active = "8";
    assertThat(board.read("ben/air").rowCount()).isEqualTo(10);
  }

  @Test
  void versionsAreInTheOrderOfTheirNumbers() throws IOException {
    connect.publish("ben", "air", Fixtures.versions("air").get(0));
    Instant time = Instant.parse("2026-01-02T03:04:05Z");
    assertThat(board.versions("air"))
        .containsExactly(
            new PinVersion("8", time, false),
            new PinVersion("9", time, false),
            new PinVersion("10", time, true));
  }

  @Test
  void aBundleIsDownloadedOnce() {
    assertThat(board.read("ben/air")).isEqualTo(board.read("air", "9"));
    assertThat(connect.server().count("air.csv")).isEqualTo(1);
  }

  @Test
  void aNameThatSeveralUsersHaveNeedsItsOwner() throws IOException {
    connect.publish("ana", "air", Fixtures.versions("air").get(0));
    assertThat(board.read("ana/air").rowCount()).isEqualTo(10);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board.read("air"))
        .withMessage("read: several users have a pin `air`. Name one of ana/air, ben/air.");
  }

  @Test
  void aNameStaysOneValueOfTheQuery() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board.read("air&x=%s"))
        .withMessageContaining("pins: ben/air");
  }

  @Test
  void anUnknownVersionNamesTheOthers() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board.read("ben/air", "3"))
        .withMessage("read: the pin `ben/air` has no version `3`.\n  versions: 8, 9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsc", "rsc//", "rsc/__api__", "rsc/__api__/"})
  void theServerMayBeSpelledInSeveralWays(String path) {
    assertThat(Board.connect(connect.server().uri().resolve(path), FakeConnect.KEY + "\n").names())
        .containsExactly("ben/air");
  }

  @Test
  void aMissingVariableIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Board.connect(Map.of("CONNECT_SERVER", connect.uri().toString())))
        .withMessageStartingWith("connect: CONNECT_API_KEY is not set.");
  }

  @Test
  void aBusyServerIsAskedAgain() {
    connect.intercept(request -> connect.server().requests().size() < 3 ? Response.busy() : null);
    assertThat(board.names()).containsExactly("ben/air");
  }

  @Test
  void aFirstWriteMakesAPrivatePinOfTheUsersOwn() {
    PinMeta written = board.write("air", Frame.row("x", 1L), CSV.description("<b>"));
    assertThat(written).isEqualTo(board.meta("ana/air"));
    assertThat(board.read("ben/air").rowCount()).isEqualTo(153);
    FakeConnect.Content made = connect.contents().get(1);
    assertThat(made.access).isEqualTo("acl");
    assertThat(made.bundles.get(made.active))
        .containsOnlyKeys("air.csv", "data.txt", "index.html", "manifest.json");
    assertThat(new String(made.bundles.get(made.active).get("index.html"), UTF_8))
        .doesNotContain("<b>");
  }

  @Test
  void aLaterWriteAddsAVersionAndItsTitle() {
    board.write("ben/air", Frame.row("x", 1L), CSV.title("New"));
    assertThat(board.versions("ben/air")).hasSize(3);
    assertThat(board.read("ben/air").longs("x")).containsExactly(1);
    assertThat(connect.contents().get(0).title).isEqualTo("New");
  }

  @ParameterizedTest
  @CsvSource({"/bundles,500", "/deploy,403", "/task,200"})
  void aWriteThatFailsLeavesTheBoardAsItWas(String call, int status) {
    String failure = "{\"finished\": true, \"code\": 1, \"error\": \"No room.\"}";
    connect.intercept(
        request -> request.path().endsWith(call) ? Response.of(status, failure) : null);
    for (String name : List.of("ben/air", "fresh")) {
      assertThatThrownBy(() -> board.write(name, Frame.row("x", 1L), CSV))
          .hasMessageContaining("No room.");
    }
    assertThat(connect.contents()).hasSize(1);
    assertThat(connect.contents().get(0).bundles).containsOnlyKeys("8", "9");
    assertThat(board.read("ben/air").rowCount()).isEqualTo(153);
  }

  @Test
  void aDeploymentWhoseOutcomeIsUnknownIsNeitherRepeatedNorRemoved() {
    connect.intercept(request -> request.path().endsWith("/deploy") ? Response.busy() : null);
    assertThatThrownBy(() -> board.write("ben/air", Frame.row("x", 1L), CSV))
        .hasMessageContaining("Version 10 was uploaded whole");
    assertThat(connect.server().count("/deploy")).isEqualTo(1);
    assertThat(connect.contents().get(0).bundles).containsKey("10");
  }

  @Test
  void aWriteNeverReplacesAnApp() {
    connect.contents().get(0).mode = "shiny";
    connect.contents().get(0).category = "";
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board.write("ben/air", Frame.row("x", 1L), CSV))
        .withMessageContaining("content of another kind");
  }

  @Test
  void aNewPinCannotBeAnotherUsers() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> board.write("ben/fresh", Frame.row("x", 1L), CSV))
        .withMessageContaining("Name it ana/fresh");
  }
}
