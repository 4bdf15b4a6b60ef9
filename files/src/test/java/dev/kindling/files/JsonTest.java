package dev.kindling.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.internal.util.Json;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  /** The texts of these tests have ' for a quote. */
  private static Frame read(DataFiles reader, String json) {
    byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
    try (FileBatches batches = reader.open(new ByteArrayInputStream(bytes), "a.json")) {
      return batches.collect();
    }
  }

  private static Frame read(String json) {
    return read(DataFiles.options(), json);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'n':1,'s':'a'},{'n':2}]",
        "\uFEFF{'n':1,'s':'a'}\r\n\r\n{'s':null,'n':2}",
        "{'n':{'0':1,'1':2},'s':{'0':'a','1':null}}",
        "{'0':{'n':1,'s':'a'},'1':{'n':2,'s':null}}",
        "{'n':[1,2],'s':['a',null]}",
        "{'columns':['n','s'],'index':[0,1],'data':[[1,'a'],[2,null]]}",
        "{'schema':{},'data':[{'n':1,'s':'a'},{'n':2}]}",
        "{'rows':[{'n':1,'s':'a'},{'n':2},]} // all"
      })
  void everyUsualLayoutGivesTheSameRows(String json) {
    assertThat(read(json))
        .isEqualTo(Frame.builder("n long, s string").add(1, "a").add(2, null).build());
  }

  @Test
  void anIndexThatIsMoreThanACountIsKept() {
    assertThat(read("{'n':{'x':1}}")).isEqualTo(Frame.row("index", "x", "n", 1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '~',
      textBlock =
          """
          1 | 2.5 | double | [1.0,2.5]
          1 | 'NaN' | double | [1.0,'NaN']
          -Infinity | 'NA' | double | ['-Infinity',null]
          1 | 18446744073709551615 | decimal(20,0) | [1,18446744073709551615]
          9007199254740993 | 0.5 | decimal(17,1) | [9007199254740993.0,0.5]
          1e999 | 1 | string | ['1e999','1']
          1.50 | 'a' | string | ['1.50','a']
          '007' | 'NA' | string | ['007','NA']
          [1] | 2 | string | ['[1]','2']
          {} | {} | string | ['{}','{}']
          {'a':1} | {'b':[true]} | struct<a:long,b:array<boolean>> | [{'a':1,'b':null},{'a':null,'b':[true]}]
          '14/03/2026' | '01/02/2026' | date | ['2026-03-14','2026-02-01']
          '03/04/2026' | '01/02/2026' | string | ['03/04/2026','01/02/2026']
          """)
  void aColumnGetsTheTypeThatHoldsAllItsValues(
      String first, String second, String type, String values) {
    Column column = read("[{'v':" + first + "},{'v':" + second + "}]").column("v");
    assertThat(column.type()).hasToString(type);
    assertThat(Json.write(column.values()).replace('"', '\'')).isEqualTo(values);
  }

  @Test
  void keysThatVaryCanBeDeclaredAsAMap() {
    Frame rows =
        read(DataFiles.options().types("m map<int,string>"), "[{'m':{'1':'a'}},{'m':{'2':3}}]");
    assertThat(rows.column("m").values()).containsExactly(Map.of(1, "a"), Map.of(2, "3"));
  }

  @Test
  void aValueThatDoesNotFitNamesItsRow() {
    assertThatThrownBy(() -> read(DataFiles.options().types("n int"), "[{'n':1},{'n':1.5}]"))
        .hasMessage("a.json: row 2, column `n`: 1.5 does not fit int");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          [{'a':1,'a':2}] -> Duplicate field 'a'
          [[1,2]] -> row 1 is no object
          [{'a':1} -> line 1, character 9: Unexpected end-of-input
          ~ ~ -> the file is empty
          """)
  void whatIsBrokenNamesItsCause(String json, String cause) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void nestingHasALimit() {
    assertThatThrownBy(() -> read("[{'a':" + "[".repeat(100_000)))
        .hasMessageContaining("nesting depth");
  }
}
