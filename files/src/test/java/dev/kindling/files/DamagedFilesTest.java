package dev.kindling.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFilesTest {
  private static final int CHANGES = 8;

  @Test
  void changedBytesGiveRowsOrAClearError() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (Path sample : Samples.all()) {
      byte[] whole = Fuzzing.seed(sample);
      for (int i = 0; i < CHANGES; i++) {
        byte[] damaged = whole.clone();
        damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
        refused += Fuzzing.read(damaged, Fuzzing.kindOf(sample)) ? 0 : 1;
      }
    }
    assertThat(refused).isBetween(1, CHANGES * Samples.all().size() - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pandas.parquet",
        "pandas.feather",
        "pandas.xlsx",
        "pandas.tsv.gz",
        "pandas.json",
        "r.rds",
        "r-xz.rds",
        "r-bzip2.rds"
      })
  void aFileThatIsCutShortGivesNoRows(String name, @TempDir Path folder) throws IOException {
    byte[] whole = Files.readAllBytes(Samples.named(name));
    Path half = Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length / 2));
    assertThatThrownBy(() -> DataFiles.read(half))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageFindingMatch("cut short|damaged|line 1, character");
  }
}
