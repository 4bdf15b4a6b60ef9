package dev.kindling.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StraysTest {
  @ParameterizedTest
  @CsvSource({
    "part-00000-7f.c000.snappy.orc, parquet",
    "part-r-00001, csv",
    "000000_0.gz, csv",
    "20260102_030405_00001_abcde_0, orc",
    "_SUCCESS, csv",
    ".DS_Store, csv",
    "Orders.CSV.gz, csv",
    "a.tsv, csv",
    "a.jsonl, json",
    "data_0.pq, parquet"
  })
  void dataMayBeReplaced(String name, String format) {
    assertThat(Strays.among(List.of(name), format)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "notes.txt, csv",
    "notes.txt, text",
    "README, csv",
    "part-list.xlsx, csv",
    "orders.csv, parquet"
  })
  void anythingElseIsStray(String name, String format) {
    assertThat(Strays.among(List.of("part-00000", name), format)).contains(name);
  }
}
