package dev.kindling.pins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what R's pins wrote, and metadata that is old, odd or harmful. */
class ReadingTest {
  private final Board fromR = Board.folder(Fixtures.fromR());

  @TempDir Path folder;

  @Test
  void listsThePins() {
    assertThat(fromR.names()).containsExactly("air", "cars", "cars_model", "iris", "women");
  }

  @Test
  void readsAnRds() {
    Frame cars = fromR.read("cars");
    assertThat(cars.rowCount()).isEqualTo(32);
    assertThat(Arrays.stream(cars.doubles("mpg")).sum()).isCloseTo(642.9, within(1e-9));
  }

  @Test
  void readsTheLatestVersionOfACsv() {
    assertThat(fromR.read("air").rowCount()).isEqualTo(153);
    assertThat(fromR.read("air").column("Ozone").nullCount()).isEqualTo(37);
  }

  @Test
  void readsAnOlderVersion() {
    List<PinVersion> versions = fromR.versions("air");
    assertThat(versions).extracting(PinVersion::current).containsExactly(false, true);
    assertThat(fromR.read("air", versions.get(0).version()).rowCount()).isEqualTo(10);
  }

  @Test
  void readsJson() {
    assertThat(fromR.read("iris").doubles("Sepal.Length")).containsExactly(5.1, 4.9, 4.7);
  }

  @Test
  void readsTheMostExactOfSeveralTypes() {
    assertThat(fromR.meta("women").files()).containsExactly("women.csv", "women.rds");
    assertThat(fromR.read("women").schema()).hasToString("height double, weight double");
  }

  @Test
  void givesTheMetadata() {
    PinMeta meta = fromR.meta("air");
    assertThat(meta.title()).isEqualTo("New York air quality");
    assertThat(meta.tags()).containsExactly("r-datasets");
    assertThat(meta.sizes()).containsExactly(2902L);
    assertThat(meta.hash()).isEqualTo("88a50ed27d54a87e");
    assertThat(meta.created()).isEqualTo(fromR.versions("air").get(1).created()).isNotNull();
    assertThat(meta.user()).containsExactly(entry("year", 1973L), entry("daily", true));
  }

  @Test
  void anUnknownPinNamesTheOthers() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fromR.read("car"))
        .withMessage(
            "read: there is no pin `car` on %s.\n  pins: air, cars, cars_model, iris, women",
            fromR);
  }

  @Test
  void aVersionCannotLeadToAnotherPin() throws IOException {
    String other = "../cars/" + Fixtures.versions("cars").get(0).getFileName();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fromR.read("air", other))
        .withMessageContaining("has no version");
  }

  @Test
  void aModelIsNoFrame() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fromR.read("cars_model"))
        .withMessageContaining("Vetiver.model");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file: p.csv\ntype: csv\napi_version: 1.0\nfile_size: 4.0",
        "file: [p.csv]\ntype: [csv]\napi_version: 1\nfile_size: .na.integer",
        "path: [p.csv]\ntype: table",
        "file: p.csv\ntype: file\napi_version: 1",
        "\uFEFFfile: p.csv\r\ntype: csv\r\napi_version: 1\r\n"
      })
  void readsEverySpellingOfMetadata(String metadata) throws IOException {
    Fixtures.pin(folder, metadata);
    assertThat(Board.folder(folder).read("p").longs("x")).containsExactly(1);
  }

  @Test
  void theTypeDecidesWhenAFileHasNoEnding() throws IOException {
    Path version = Fixtures.pin(folder, "file: p\ntype: csv\napi_version: 1");
    Files.move(version.resolve("p.csv"), version.resolve("p"));
    assertThat(Board.folder(folder).read("p").longs("x")).containsExactly(1);
  }

  @Test
  void aHashThatLooksLikeANumberStaysText() throws IOException {
    Fixtures.pin(folder, "file: p.csv\npin_hash: 0012345678e12345\ntitle: no\napi_version: 1");
    assertThat(Board.folder(folder).meta("p"))
        .extracting(PinMeta::hash, PinMeta::title)
        .containsExactly("0012345678e12345", "no");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{file: p.csv, api_version: 2}|reads only up to 1",
        "{file: p.csv, type: csv, file_size: 9}|has 4 bytes, where its data.txt says 9",
        "{file: q.csv, type: csv}|lacks its file",
        "{file: p.csv, type: qs}|is of type qs",
        "{type: csv}|names no file",
        "just words|holds no map",
        "{file: [|cannot be read as YAML",
        "{file: p.csv, user: &a [*a]}|nests more than",
        "{file: !!java.io.File p.csv}|cannot be read as YAML"
      })
  void saysWhatIsWrongWithAPin(String metadata, String problem) throws IOException {
    Fixtures.pin(folder, metadata);
    assertThatThrownBy(() -> Board.folder(folder).read("p")).hasMessageContaining(problem);
  }

  @Test
  void aliasesCannotMultiplyWithoutBound() throws IOException {
    StringBuilder metadata = new StringBuilder("file: p.csv\na0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      metadata.append("a%1$s: &a%1$s [*a%2$s, *a%2$s]\n".formatted(i, i - 1));
    }
    Fixtures.pin(folder, metadata.toString());
    assertThatThrownBy(() -> Board.folder(folder).meta("p")).hasMessageContaining("1000000 values");
  }
}
