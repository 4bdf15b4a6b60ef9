package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Csv;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatTest {
  private static final Frame FRAME =
      Frame.builder(
              "id long, text string, x double, more struct<at:timestamp,bytes:binary,cost:decimal(20,2)>")
          .add(
              Long.MAX_VALUE,
              "a,\"b\"\t|\\\n\u4e16",
              0.1 + 0.2,
              Row.of(
                  "at", Instant.EPOCH, "bytes", new byte[] {1, 2}, "cost", new BigDecimal("1e10")))
          .add(null, "", Double.NaN, null)
          .build();

  private static String print(Format format, Frame... frames) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    format.print(FRAME.schema(), List.of(frames), out);
    return out.toString(UTF_8);
  }

  @Test
  void csvTellsNullFromTheEmptyString() throws IOException {
    assertThat(print(Format.CSV, FRAME))
        .isEqualTo(
            """
        id,text,x,more
        9223372036854775807,"a,""b""\t|\\
        \u4e16",0.30000000000000004,"{""at"":""1970-01-01T00:00:00Z"",""bytes"":""AQI="",""cost"":10000000000.00}"
        ,"",NaN,
        """);
  }

  @Test
  void tsvEscapes() throws IOException {
    assertThat(print(Format.TSV, FRAME))
        .isEqualTo(
            """
        id\ttext\tx\tmore
        9223372036854775807\ta,"b"\\t|\\\\\\n\u4e16\t0.30000000000000004\t{"at":"1970-01-01T00:00:00Z","bytes":"AQI=","cost":10000000000.00}
        \\N\t\tNaN\t\\N
        """);
  }

  @Test
  void jsonIsOneArrayAcrossBatchesOrALineForEachRow() throws IOException {
    String first =
        """
        {"id":9223372036854775807,"text":"a,\\"b\\"\\t|\\\\\\n\u4e16","x":0.30000000000000004,"more":{"at":"1970-01-01T00:00:00Z","bytes":"AQI=","cost":10000000000.00}}""";
    String second = "{\"id\":null,\"text\":\"\",\"x\":\"NaN\",\"more\":null}";
    assertThat(print(Format.JSON, FRAME.head(1), FRAME.slice(1, 2)))
        .isEqualTo("[\n" + first + ",\n" + second + "\n]\n");
    assertThat(print(Format.JSONL, FRAME)).isEqualTo(first + "\n" + second + "\n");
    assertThat(print(Format.JSON)).isEqualTo("[]\n");
  }

  @Test
  void markdownKeepsCellsInTheirColumns() throws IOException {
    assertThat(print(Format.MARKDOWN, FRAME))
        .isEqualTo(
            """
        | id | text | x | more |
        | --: | --- | --: | --- |
        | 9223372036854775807 | a,"b"\\t\\|\\\\<br>\u4e16 | 0.30000000000000004 | {"at":"1970-01-01T00:00:00Z","bytes":"AQI=","cost":10000000000.00} |
        |  |  | NaN |  |
        """);
  }

  @Test
  void anEmptyTableStillShowsItsColumns() throws IOException {
    assertThat(print(Format.TABLE).lines())
        .hasSize(3)
        .first()
        .isEqualTo("  id  text         x  more");
  }

  @Test
  void aCsvFileReadsBackWithItsRowsOfNullsAndOfBlanks(@TempDir Path folder) throws IOException {
    for (Frame frame :
        List.of(
            Frame.builder("n long, s string")
                .add(null, null)
                .add(1L, "a")
                .add(null, "")
                .add(null, " ")
                .add(null, null)
                .build(),
            Frame.builder("s string")
                .add((Object) null)
                .add("a")
                .add("")
                .add((Object) null)
                .build(),
            Frame.builder("s string").add("a").add("").build())) {
      Path file = folder.resolve("out.csv");
      try (OutputStream out = Files.newOutputStream(file)) {
        Format.CSV.print(frame.schema(), List.of(frame), out);
      }
      assertThat(Csv.read(file)).isEqualTo(frame);
    }
  }
}
