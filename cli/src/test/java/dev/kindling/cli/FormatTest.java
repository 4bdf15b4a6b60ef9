package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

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
}
