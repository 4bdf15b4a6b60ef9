package dev.kindling.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvDialectTest {
  private static final CsvDialect COMMAS = CsvDialect.of(Map.of());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,"5 inch  | false | true
          1,"        | true  | true
          1,"a,"     | false | false
          1,5" disk  | true  | false
          ",2        | false | false
          1,"a" ,b   | false | false
          """)
  void theLastQuoteOfAFileMayOpenACell(String line, boolean odd, boolean open) {
    assertThat(COMMAS.endsInOpenQuote(line, odd)).isEqualTo(open);
  }

  @Test
  void aHeaderIsCutOutsideItsQuotes() {
    assertThat(COMMAS.cells(",\"a,\"\"b\"\"\", c,"))
        .extracting(COMMAS::name)
        .containsExactly("", "a,\"b\"", "c", "");
    assertThat(CsvDialect.of(Map.of("sep", "\\t")).cells("a\tb")).containsExactly("a", "b");
  }

  @Test
  void onlyNeedlessQuotesShowAWriterLikeR() {
    assertThat(COMMAS.quotesAllText(COMMAS.cells("\"\",\"a\""))).isTrue();
    assertThat(COMMAS.quotesAllText(COMMAS.cells("\"a,b\""))).isFalse();
    assertThat(COMMAS.quotesAllText(COMMAS.cells("\"a\",b"))).isFalse();
  }
}
