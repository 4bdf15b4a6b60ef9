package dev.kindling.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Schema;
import org.junit.jupiter.api.Test;

class PartitionNoteTest {
  private static final String FORMAT_1 =
      "format: 1\nfiles: orc\nzone: Asia/Kolkata\nlevels: 2\ncolumns: x int, `a b` string, day date\n";

  @Test
  void format1IsRead() {
    PartitionNote note = PartitionNote.parse(FORMAT_1, "out");
    assertThat(note.columns()).isEqualTo(Schema.parse("`a b` string, day date"));
    assertThat(note.files() + " " + note.zone()).isEqualTo("orc Asia/Kolkata");
    assertThat(note.text()).isEqualTo(FORMAT_1);
  }

  @Test
  void aLaterFormatIsNotGuessedAt() {
    assertThatThrownBy(() -> PartitionNote.parse(FORMAT_1.replace("1", "2"), "out"))
        .hasMessageContaining("later release");
  }
}
