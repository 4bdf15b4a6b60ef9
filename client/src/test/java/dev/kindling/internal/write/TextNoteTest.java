package dev.kindling.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextNoteTest {
  private static TextNote csv(Map<String, String> options) {
    return TextNote.of("csv", List.of("id", "a: b\n\u00e9"), options, () -> "Asia/Tokyo");
  }

  @Test
  void theFirstFormatStaysAsItIsStored() {
    String stored =
        """
        format: 1
        files: csv
        column: id
        column: a%3A+b%0A%C3%A9
        header: false
        quote:\s
        sep: %09
        """;
    TextNote note =
        csv(Map.of("delimiter", "\\t", "header", "False", "quote", "", "charset", "utf8"));
    assertThat(note.text()).isEqualTo(stored);
    assertThat(TextNote.parse(stored, "out")).isEqualTo(note);
  }

  @Test
  void laterFilesTakeTheFoldersOptionsAndMayRepeatThem() {
    TextNote note = csv(Map.of("encoding", "latin1", "timestampFormat", "yyyy HH"));
    assertThat(
            note.extend(Map.of("encoding", "ISO-8859-1", "sep", ",", "compression", "gzip"), "out"))
        .containsEntry("timestampFormat", "yyyy HH")
        .containsEntry("timeZone", "Asia/Tokyo")
        .containsEntry("compression", "gzip");
  }

  @ParameterizedTest
  @CsvSource({
    "header,false",
    "delimiter,;",
    "charset,UTF-16",
    "nullValue,NULL",
    "emptyValue,x",
    "timeZone,UTC"
  })
  void anotherValueIsRefused(String name, String value) {
    TextNote note = csv(Map.of("nullValue", "NA", "timestampFormat", "yyyy HH"));
    assertThatThrownBy(() -> note.extend(Map.of(name, value), "out"))
        .hasMessageContainingAll("out was written with", value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"format: 2\nfiles: csv\n", "format: 1\n", "format: 1\nfiles: csv\nsep: %3"})
  void aLaterOrDamagedNoteIsNotGuessedAt(String text) {
    assertThatThrownBy(() -> TextNote.parse(text, "out"))
        .hasMessageContaining("_kindling_options of out is damaged");
  }
}
