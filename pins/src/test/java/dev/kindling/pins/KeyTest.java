package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindling.frame.Frame;
import dev.kindling.testing.FakeConnect;
import dev.kindling.testing.WebServer;
import dev.kindling.testing.WebServer.Request;
import dev.kindling.testing.WebServer.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The key goes to its own server, and nowhere else. */
class KeyTest {
  private final FakeConnect connect = new FakeConnect();
  private final WebServer other = new WebServer(WebServer.files(Fixtures.fromR()));
  private Board board;

  @TempDir Path cache;

  @BeforeEach
  void publish() throws IOException {
    board = Board.connect(connect.environment()).cacheIn(cache);
    connect.publish("ben", "air", Fixtures.versions("air").get(1));
  }

  @AfterEach
  void stop() {
    connect.close();
    other.close();
  }

  private static String trace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  private void assertTheOtherServerSawNoKey() {
    assertThat(other.requests())
        .isNotEmpty()
        .extracting(Request::authorization)
        .containsOnlyNulls();
  }

  @Test
  void itFollowsNoRedirectToAnotherServer() throws IOException {
    URI file =
        other.uri().resolve("air/" + Fixtures.versions("air").get(1).getFileName() + "/air.csv");
    connect.intercept(request -> request.path().endsWith(".csv") ? Response.redirect(file) : null);
    assertThat(board.read("air").rowCount()).isEqualTo(153);
    assertTheOtherServerSawNoKey();
  }

  @Test
  void itFollowsNoRedirectOnItsOwnServerAndTheErrorSaysSo() {
    connect.intercept(
        request -> request.path().endsWith("/moved") ? null : Response.redirect("moved"));
    assertThatThrownBy(board::names).hasMessageContaining("the key follows no redirect");
    assertThat(connect.server().requests().get(1).authorization()).isNull();
  }

  @Test
  void aWriteFollowsNoRedirect() {
    connect.intercept(
        request -> request.method().equals("POST") ? Response.redirect(other.uri()) : null);
    assertThatThrownBy(() -> board.write("fresh", Frame.row("x", 1L)))
        .hasMessageContaining("follows no redirect");
    assertThat(other.requests()).isEmpty();
  }

  @Test
  void aRedirectThatQuotesItIsNotFollowed() {
    connect.intercept(request -> Response.redirect(other.uri() + "?key=" + FakeConnect.KEY));
    assertThat(trace(catchThrowable(board::names)))
        .contains("not safe")
        .doesNotContain(FakeConnect.KEY);
    assertThat(other.requests()).isEmpty();
  }

  @Test
  void aContentUrlOnAnotherServerIsNotUsed() {
    connect.intercept(
        request -> {
          Response usual = connect.usual(request);
          String text = new String(usual.body(), UTF_8);
          return Response.of(
              usual.status(), text.replace(connect.uri().toString(), other.uri().toString()));
        });
    assertThat(board.read("air").rowCount()).isEqualTo(153);
    assertThat(other.requests()).isEmpty();
  }

  @Test
  void aUrlBoardElsewhereDoesNotGetIt() {
    Board.url(other.uri(), connect.environment()).cacheIn(cache).read("air");
    assertTheOtherServerSawNoKey();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsc-other/", "rsc/../other/", "rsc/%2e%2e/other/"})
  void aPathBesideTheServersDoesNotGetIt(String path) {
    Board beside = Board.url(URI.create(connect.server().uri() + path), connect.environment());
    assertThatThrownBy(beside::names).hasMessageContaining("No key was sent");
    assertThat(connect.server().requests()).extracting(Request::authorization).containsOnlyNulls();
  }

  @Test
  void aUrlBoardOnTheServerGetsIt() {
    String guid = "guid-" + "ben".hashCode() + "-air";
    Board vanity = Board.url(connect.uri().resolve("content/" + guid + "/"), connect.environment());
    assertThat(vanity.cacheIn(cache).read(guid).rowCount()).isEqualTo(153);
  }

  @Test
  void aServerThatQuotesItDoesNotGetItIntoAnError() {
    Board wrong = Board.connect(connect.uri(), "Wr0ngK3y");
    assertThat(trace(catchThrowable(wrong::names)))
        .contains("answered 401: Cannot log in with Key <key>", "Check that the API key is valid")
        .doesNotContain("Wr0ngK3y");
  }

  @Test
  void aKeyThatNoHeaderCanHoldIsRefusedUnseen() {
    assertThat(trace(catchThrowable(() -> Board.connect(connect.uri(), "Wr0ng\nK3y"))))
        .contains("Copy it again")
        .doesNotContain("Wr0ng");
  }

  @Test
  void aPasswordOrSignatureInAnAddressIsNotShown() {
    URI withPassword = URI.create(other.uri().toString().replace("//", "//me:Pa55w0rd@"));
    assertThat(trace(catchThrowable(() -> Board.url(withPassword)))).doesNotContain("Pa55w0rd");
    Board signed =
        Board.urls(Map.of("p", other.uri().resolve("gone.csv?sig=Pa55w0rd"))).cacheIn(cache);
    assertThat(trace(catchThrowable(() -> signed.read("p"))))
        .contains("404")
        .doesNotContain("Pa55w0rd");
  }

  @Test
  void aModelHoldsNothingOfItsBoard() throws IOException {
    connect.publish("ben", "model", Fixtures.versions("cars_model").get(0));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(Vetiver.model(board, "model"));
    }
    assertThat(bytes.toString(UTF_8) + board).contains("ben/model").doesNotContain(FakeConnect.KEY);
  }
}
