package dev.kindling.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.Frames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file must show for each guess. In the texts, ~ ends a line. */
class CsvGuessesTest {
  private final CsvSettings settings = new CsvSettings();
  private final List<String> notes = new ArrayList<>();

  private Frame read(String text) throws IOException {
    settings.notes = notes::add;
    byte[] bytes = text.replace('~', '\n').getBytes(UTF_8);
    try (BatchSource rows = CsvFile.open(() -> new ByteArrayInputStream(bytes), settings)) {
      return Frames.wrap(rows.drain());
    }
  }

  private String first(String text) throws IOException {
    Column column = read(text).column(0);
    return column.type() + " " + column.values();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "14/03/2026",
        "03/14/2026",
        "3/14/2026",
        "14.03.2026",
        "14. 3. 2026",
        "14-03-2026",
        "2026/03/14",
        "2026.3.14",
        "14 Mar 2026",
        "14-MAR-2026",
        "14MAR2026",
        "14th March 2026",
        "March 14, 2026",
        "Sat, 14 Mar 2026",
        "2026-Mar-14"
      })
  void aDateInAUsualSpellingIsADate(String date) throws IOException {
    assertThat(first("d;n~" + date + ";1")).isEqualTo("date [2026-03-14]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
          d~01/02/2026~25/11/2026 -> date [2026-02-01, 2026-11-25]
          d~01/01/2026 -> date [2026-01-01]
          d,e~01/02/2026,03/14/2026 -> date [2026-01-02]
          d~14/03/2026~03/14/2026 -> string [14/03/2026, 03/14/2026]
          d~3/14/2026 12:05 AM~2026-03-15 -> timestamp_ntz [2026-03-14T00:05, 2026-03-15T00:00]
          d~2026-03-14T01:00:00.000000+0100~2026-03-14 00:00:00 UTC -> timestamp [2026-03-14T00:00:00Z, 2026-03-14T00:00:00Z]
          d~2026-03-14 01:00Z~2026-03-14 01:00 -> string [2026-03-14 01:00Z, 2026-03-14 01:00]
          d~4711-3-2 -> string [4711-3-2]
          """)
  void aColumnOfDatesHasOneReadingOrStaysText(String text, String expected) throws IOException {
    assertThat(first(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "01/02/2026, DMY, 2026-02-01",
    "01/02/2026, MDY, 2026-01-02",
    "3/14/69, MDY, 1969-03-14",
    "14-Mar-26, DMY, 2026-03-14",
    "26.03.14, YMD, 2026-03-14"
  })
  void anOpenOrderOrCenturyIsTheUsersChoice(String date, DateOrder order, String expected)
      throws IOException {
    assertThat(first("d~" + date)).isEqualTo("string [" + date + "]");
    assertThat(notes).singleElement().asString().contains(date + " on line 2", "--date-order");
    settings.setTypes("d date");
    assertThatThrownBy(() -> read("d~" + date)).hasMessageContaining("--date-order");
    settings.dateOrder = order;
    assertThat(first("d~" + date)).isEqualTo("date [" + expected + "]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "iso,n~NA,1~NL,2",
        "iso~NA~NL",
        "iso,n~NA,~NL,2",
        "\"iso\",\"n\"~\"NA\",\"1\"~\"NL\",\"2\""
      })
  void naStaysTextUnlessTheFileSpellsMissingThatWay(String text) throws IOException {
    assertThat(first(text)).isEqualTo("string [NA, NL]");
    assertThat(notes).singleElement().asString().startsWith("NA stays text in iso");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iso,n~NA,1~NL,NA", "\"iso\",\"n\"~NA,1~\"NL\",2", "iso,name~NA,NA~NL,x"})
  void naIsNullWhereTheFileShowsIt(String text) throws IOException {
    assertThat(first(text)).isEqualTo("string [null, NL]");
    assertThat(notes).singleElement().asString().startsWith("NA is null in the text of iso");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n,x~1,1.0~,~2,3.0", "n,ok~1,true~,~2,false", "n,s~1,\"\"~,~2,a"})
  void aProgramsEmptyRowIsARowOfNulls(String text) throws IOException {
    assertThat(first(text)).isEqualTo("long [1, null, 2]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFn,s~1,a~,~2,b",
        "n;s~1;a~;~2;b",
        "n,s\r~1,a\r~2,b\r~,\r~,\r~",
        ",~n,s~1,a~,~2,b",
        "n,s~1,a~~,~2,b",
        "n,x~1,NA~,~2,3"
      })
  void aSpreadsheetsEmptyRowIsPadding(String text) throws IOException {
    assertThat(first(text)).isEqualTo("long [1, 2]");
    assertThat(notes).singleElement().asString().startsWith("Empty rows are skipped as padding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n,s~1,a~,~", "n~1~~"})
  void anEmptyRowThatCouldBeEitherIsTheUsersChoice(String text) throws IOException {
    assertThatThrownBy(() -> read(text))
        .hasMessageContainingAll("line 3 has no values", "--empty-rows");
    settings.keepsEmptyRows = true;
    assertThat(first(text)).isEqualTo("long [1, null]");
    settings.keepsEmptyRows = false;
    assertThat(first(text)).isEqualTo("long [1]");
  }

  @Test
  void aListIsNotTakenForADecimalComma() throws IOException {
    String text = "zones,people~2,\"1,234\"~\"2,4\",\"56,789\"";
    assertThatThrownBy(() -> read(text))
        .hasMessageContaining("line 3, column `zones`: 2,4 may be a number");
    settings.setDecimalMark('.');
    assertThat(read(text).rows().get(1).values()).containsExactly("2,4", 56_789L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '\'',
      textBlock =
          """
          a;b~2,4;x -> double [2.4]
          a,b~"2,05",x -> double [2.05]
          a,b~"2,4","3,5" -> double [2.4]
          a,b~"2,4",1.5 -> string [2,4]
          """)
  void theRestOfTheFileSettlesAComma(String text, String expected) throws IOException {
    assertThat(first(text)).isEqualTo(expected);
  }

  @Test
  void aRunOfEmptyRowsBelowAProgramsValuesIsTheUsersChoice() {
    assertThatThrownBy(() -> read("n,ok~1,true~,~,~")).hasMessageContaining("line 3 has no values");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total,3,4", "Source: us,,"})
  void aLastRowThatLooksLikeNoDataIsPointedOut(String row) throws IOException {
    assertThat(read("s,a,b~x,3,4~" + row).rowCount()).isEqualTo(2);
    assertThat(notes).singleElement().asString().contains("line 3", "may be a total or a note");
  }

  @Test
  void aBareExponentIsANumberOnlyBesideFractions() throws IOException {
    assertThat(first("x~12E3~7")).isEqualTo("string [12E3, 7]");
    assertThat(first("x~1e20~0.5")).isEqualTo("double [1.0E20, 0.5]");
  }

  @Test
  void theRowNamesOfWriteTableHaveNoHeaderCell() throws IOException {
    assertThat(read("\"mpg\"\t\"cyl\"~\"Valiant\"\t18.1\t6"))
        .isEqualTo(Frame.row("_c0", "Valiant", "mpg", 18.1, "cyl", 6L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '\'',
      textBlock =
          """
          a~x~""~y -> pandas writes null that way
          1,2~3,4 -> holds only numbers
          a,b~1,"open~2,close"~3,x -> could be rows of their own
          a\tb~x\t\\N -> read as escapes
          """)
  void aReadingThatMaySurpriseIsLogged(String text, String note) throws IOException {
    read(text);
    assertThat(notes).singleElement().asString().contains(note);
  }

  @Test
  void namedNullsSettleQuotesAndBackslashes() throws IOException {
    settings.nulls = Set.of("", "\\N");
    assertThat(first("a\tb~C:\\temp\t1~\"\"\t2~\\N\t3")).isEqualTo("string [C:\\temp, null, null]");
  }

  @Test
  void aRepeatedNameGetsANumber() throws IOException {
    assertThat(read("a,a,a_2,a~1,2,3,4").columnNames()).containsExactly("a", "a_3", "a_2", "a_4");
  }

  @Test
  void backslashesAreEscapesOnlyInAFileThatSpellsNullWithOne() throws IOException {
    assertThat(first("s\tn~a\\tb\\\\\t\\N")).isEqualTo("string [a\tb\\]");
    assertThat(first("s\tn~C:\\temp\t1")).isEqualTo("string [C:\\temp]");
  }

  @Test
  void theLastRowOfALongFileCanChangeAType() throws IOException {
    Frame rows = read("n~" + "1~".repeat(70_000) + "007");
    assertThat(rows.column(0).values().subList(69_999, 70_001)).containsExactly("1", "007");
  }

  @Test
  void aPreferredTypeHoldsOnlyWhereEveryValueFits() throws IOException {
    settings.preferredTypes = Schema.parse("A int, b int, c string");
    assertThat(read("a,b,c~1,1,1.50~2,2.5,2").schema()).hasToString("a int, b double, c string");
  }

  @Test
  void aDoubleKeepsItsPrintedDigitsAndNoOthers() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BigDecimal written =
          BigDecimal.valueOf(random.nextLong(1L << 53, 99_999_999_999_999_999L), 1 + i % 20);
      double value = written.doubleValue();
      boolean kept =
          new BigDecimal(value)
                      .round(new MathContext(written.precision(), RoundingMode.HALF_EVEN))
                      .compareTo(written)
                  == 0
              || BigDecimal.valueOf(value).compareTo(written) == 0;
      assertThat(CsvValues.fits(written.toPlainString(), DataType.Simple.DOUBLE))
          .as("%s", written)
          .isEqualTo(kept);
    }
  }
}
