package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFileTest {
  @ParameterizedTest
  @CsvSource({
    "a.CSV, , CSV",
    "a.ndjson.gz, , JSONL",
    "a.parquet, , PARQUET",
    "a.xlsx, , XLSX",
    "a.tsv, , TAB",
    "a.tsv, TSV, TSV",
    "a.md, , MARKDOWN",
    "a.arrows, , ARROW",
    "a.arrow, ARROW, FEATHER",
    "a.txt, , TABLE",
    "a, , TABLE",
    "a.2026-12-31, , TABLE",
    "a.dat, TSV, TSV"
  })
  void theEndingChoosesTheFormat(String name, Format asked, Format chosen) {
    assertThat(OutputFile.of(Path.of(name), asked).format()).isEqualTo(chosen);
  }

  @ParameterizedTest
  @CsvSource({
    "a.orc, , cannot write .orc",
    "a.parquet.gz, , compressed already",
    "a.xlsx, CSV, does not suit the ending .xlsx",
    "a.csv.zst, , cannot write .zst",
    "a.dat, , give --format",
    "a.json, CSV, --format csv does not suit the ending .json",
    "a.csv.gz, TABLE, does not suit"
  })
  void noFormatGoesUnderTheEndingOfAnother(String name, Format asked, String message) {
    assertThatThrownBy(() -> OutputFile.of(Path.of(name), asked))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aGzEndingCompresses(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a.csv.gz");
    OutputFile.of(file, null).write(out -> out.write("x\n".getBytes(UTF_8)));
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      assertThat(in).hasContent("x\n");
    }
  }
}
