package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderWritingTest {
  private static final Frame ONE = Frame.row("x", 1L);
  private static final PinOptions CSV = PinOptions.defaults().type("csv");

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow", "rds"})
  void aFrameComesBackEqual(String type) {
    Frame frame =
        Frame.builder("i int, d double, s string, b boolean, day date, at timestamp")
            .add(1, Double.NaN, "é😀", true, LocalDate.of(1969, 12, 31), Instant.EPOCH)
            .add(null, null, null, null, null, null)
            .add(-3, 0.1, "NA", false, LocalDate.of(2018, 3, 25), Instant.ofEpochMilli(1500))
            .build();
    Board board = Board.folder(folder);
    PinMeta written = board.write("all", frame, PinOptions.defaults().type(type));
    assertThat(board.read("all")).isEqualTo(frame);
    assertThat(board.meta("all")).isEqualTo(written);
    assertThat(written.files()).containsExactly("all." + type);
  }

  @Test
  void anArrowPinIsInTheFileFormatThatRAndPythonRead() throws IOException {
    Board.folder(folder).write("a", ONE, PinOptions.defaults().type("arrow"));
    assertThat(Files.readAllBytes(Board.folder(folder).download("a").get(0)))
        .startsWith("ARROW1".getBytes(UTF_8));
  }

  @Test
  void aVersionHasTheHashAndLayoutThatRGivesIt() throws IOException {
    Path air = Fixtures.versions("air").get(1).resolve("air.csv");
    PinMeta meta = Board.folder(folder).upload("air", air, CSV);
    assertThat(meta.hash()).isEqualTo("88a50ed27d54a87e");
    assertThat(meta.version()).matches("\\d{8}T\\d{6}Z-88a50");
    assertThat(Fixtures.filesUnder(folder))
        .containsExactly(
            "air/" + meta.version() + "/air.csv", "air/" + meta.version() + "/data.txt");
  }

  @Test
  void metadataComesBackAsItWasGiven() {
    String awkward = "y: \"no\"\n# é😀 \u0085\u0007 ";
    Map<String, Object> nested = Map.of("n", List.of("1e5", "y", ".na", "", 1L, 1e21, true));
    Board.folder(folder)
        .write("p", ONE, CSV.title(awkward).description("~").tags("n", "1").user("more", nested));
    assertThat(Board.folder(folder).meta("p"))
        .extracting(PinMeta::title, PinMeta::description, PinMeta::tags, PinMeta::user)
        .containsExactly(awkward, "~", List.of("n", "1"), Map.of("more", nested));
  }

  @Test
  void wordsThatRWouldTakeForValuesAreQuoted() {
    assertThat(YamlText.write(Map.of("tags", List.of("y", ".na", "1e5", "plain"))))
        .isEqualTo("tags:\n- \"y\"\n- \".na\"\n- \"1e5\"\n- plain\n");
  }

  @Test
  void theLastOfSeveralWritesInOneSecondIsTheCurrentOne() {
    Board board = Board.folder(folder);
    for (long x = 0; x < 8; x++) {
      board.write("p", Frame.row("x", x), CSV);
      assertThat(board.read("p").longs("x")).containsExactly(x);
    }
    assertThat(board.versions("p")).hasSize(8);
  }

  @Test
  void aWriteThatCouldNotBecomeCurrentIsRefused() throws IOException {
    Path version = Fixtures.pin(folder, "file: p.csv");
    Files.move(version, version.resolveSibling("old"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Board.folder(folder).write("p", ONE, CSV))
        .withMessageContaining("a version `old`");
  }

  @Test
  void nothingShowsUntilAWriteIsWholeAndAFailureLeavesNothing() {
    FolderStore store = new FolderStore(folder);
    Draft.Maker failing =
        staged -> {
          Files.writeString(staged.resolve("p.csv"), "x\n");
          assertThat(store.names()).isEmpty();
          throw new IOException("the disk is full");
        };
    assertThatThrownBy(() -> store.write("p", failing)).hasMessage("the disk is full");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void writersThatRaceAllGetTheirOwnWholeVersion() throws Exception {
    Board board = Board.folder(folder);
    ExecutorService threads = Executors.newFixedThreadPool(6);
    Callable<PinMeta> write = () -> board.write("p", ONE, CSV);
    List<String> written = new ArrayList<>();
    for (Future<PinMeta> result :
        threads.invokeAll(Stream.generate(() -> write).limit(12).toList())) {
      written.add(result.get().version());
    }
    threads.shutdown();
    assertThat(board.versions("p"))
        .extracting(PinVersion::version)
        .containsExactlyInAnyOrderElementsOf(written);
    assertThat(Fixtures.filesUnder(folder)).hasSize(24);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "../p", "a/b", "a\\b", ".hidden"})
  void aNameCannotLeaveTheBoard(String name) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Board.folder(folder.resolve("board")).write(name, ONE, CSV))
        .withMessageContaining("cannot name a pin");
    assertThat(Fixtures.filesUnder(folder)).isEmpty();
  }

  @Test
  void aFileCannotReplaceTheMetadata() throws IOException {
    Path file = Files.writeString(elsewhere.resolve("data.txt"), "mine");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Board.folder(folder).upload("p", file, PinOptions.defaults()))
        .withMessageContaining("cannot hold a file named `data.txt`");
  }

  @Test
  void anRdsRefusesANumberThatRCannotHold() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Board.folder(folder).write("p", Frame.row("n", (1L << 53) + 1), CSV.type("rds")))
        .withMessageContaining("column `n` has numbers with more digits");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anUnknownTypeNamesTheKnownOnes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Board.folder(folder).write("p", ONE, CSV.type("qs")))
        .withMessage(
            "write: a frame cannot be pinned as `qs`.\n  types: parquet, arrow, rds, json, csv");
  }
}
