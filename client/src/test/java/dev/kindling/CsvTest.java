package dev.kindling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final Frame CLEAN =
      Frame.builder("name string, price double, n long")
          .add("Caf\u00e9", 1.5, 3)
          .add("a, b", null, 1200)
          .build();

  @TempDir Path folder;

  private Path file(String text, Charset charset) throws IOException {
    return Files.writeString(folder.resolve("a.csv"), text, charset);
  }

  private Frame read(String text) throws IOException {
    return Csv.read(file(text, UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,price,n\nCaf\u00e9,1.5,3\n\"a, b\",NA,1200",
        "\uFEFFname,price,n\r\nCaf\u00e9,1.5,3\r\n\"a, b\",,1200\r\n",
        "name;price;n\nCaf\u00e9;1,5;3\na, b;;1.200\n",
        "name, price, n\nCaf\u00e9, 1.5, 3\n\"a, b\", , 1200\n",
        "sep=|\nname|price|n\nCaf\u00e9|1.5|3\na, b||1200\n",
        "name\tprice\tn\rCaf\u00e9\t1.5\t3\ra, b\t\t1200\r",
        "\n name , price ,n\n\nCaf\u00e9, 1.5 ,3\n,,\n\"a, b\", ,\"1,200\"\n\n",
        "Prices, 2026\n\nname;price;n\nCaf\u00e9;1,5;3\na, b;;1200\n",
        "Prices,,,\nname,price,n,\nCaf\u00e9,1.5,3,\n\"a, b\",,1200,\n",
        "\"name\",\"price\",\"n\"\n\"Caf\u00e9\",\"1.5\",\"3\"\n\"a, b\",\"\",\"1200\"\n"
      })
  void aFileAsPeopleSaveItGivesTheCleanResult(String text) throws IOException {
    assertThat(read(text)).isEqualTo(CLEAN);
  }

  @Test
  void anEncodingComesFromItsMarkOrFromTheUser() throws IOException {
    String text = "name,price,n\nCaf\u00e9,1.5,3\n\"a, b\",,1200\n";
    assertThat(Csv.read(file("\uFEFF" + text, StandardCharsets.UTF_16LE))).isEqualTo(CLEAN);
    Path latin = file(text, StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Csv.read(latin)).hasMessageContaining("line 2 is not UTF-8 text");
    assertThat(Csv.options().charset(StandardCharsets.ISO_8859_1).load(latin)).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "007",
        "12345678901234567890",
        "+4912345",
        "12E3",
        "0.1234567890123456789",
        "1e999",
        "01/02/2024",
        "2024-02-30",
        "1d",
        "0x1F",
        " 36 months",
        "2020-01-01T00:00:00.123456789"
      })
  void inferenceLeavesAsTextWhatItWouldDamage(String value) throws IOException {
    assertThat(read("a,b\n" + value + ",1\n").column("a").values()).containsExactly(value);
  }

  @Test
  void typesAreInferredOrDeclared() throws IOException {
    Path file =
        file(
            "a,b,c,d,e,f,g\n-1,1e-04,TRUE,2020-01-02,2020-01-02T03:04:05Z,2020-01-02 03:04,\n9223372036854775807,-Inf,false,NA,,,\n",
            UTF_8);
    assertThat(Csv.read(file).schema())
        .hasToString("a long, b double, c boolean, d date, e timestamp, f timestamp_ntz, g string");
    assertThat(
            Csv.options()
                .types("a decimal(20,1), c string, g int")
                .load(file)
                .select("a", "c", "g")
                .rows()
                .get(0)
                .values())
        .containsExactly(new BigDecimal("-1.0"), "TRUE", null);
    assertThatThrownBy(() -> Csv.options().types("a int").load(file))
        .hasMessageEndingWith("line 3, column `a`: 9223372036854775807 does not fit int");
    assertThat(read("a,b\n9007199254740993,1\n0.5,2\n").schema().field("a").type())
        .isEqualTo(Simple.STRING);
  }

  @Test
  void quotesTellTextFromNull() throws IOException {
    assertThat(read("code,n\n\"NA\",1\nNA,2\n\"\",3\n,4\nx,5\n").column("code").values())
        .containsExactly("NA", null, "", null, "x");
    assertThat(read("n, a\n1, b\n").column("a").values()).containsExactly("b");
    assertThat(read("x\n1\n\n2\n").column("x").values()).containsExactly(1L, null, 2L);
    assertThat(Csv.options().nulls("-").load(file("code,n\nNA,-\n", UTF_8)).rows().get(0).values())
        .containsExactly("NA", null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
      a;b/1.234;x -> 1.234 may have a fraction or be in the thousands
      a,b/"1,234",x -> 1,234 may have a fraction
      a,b/1,2/1,2,3/4,5 -> line 3 has 3 cells, but the header on line 1 has 2
      a,b/1,2/3,4/Total -> line 4 has 1 cells
      name/Smith, J/Doe, K -> may be a title or the header
      Who,,,What/a,b,c,d/1,2,3,4 -> looks like a second header
      1.5,2/3,4 -> holds only numbers
      a,b/"open,2/3,4 -> quote
      / -> the file is empty
      """)
  void whatIsAmbiguousOrBrokenNamesItsCause(String text, String cause) {
    assertThatThrownBy(() -> read(text.replace('/', '\n')))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("a.csv: ", cause);
  }
}
