package dev.kindling.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest {
  private static final Frame ALL_TYPES =
      Frame.builder(
              "b boolean, i8 byte, i16 short, i int, l long, f float, d double, s string, bin binary, day date, at timestamp, wall timestamp_ntz, months interval year to month, took interval day to second, clock time, cost decimal(38,2), none void, deep array<struct<m:map<string,array<int>>>>")
          .add(
              true,
              -128,
              -32768,
              Integer.MIN_VALUE,
              Long.MIN_VALUE,
              -0f,
              Double.NaN,
              "\u00e9\0",
              new byte[] {-1},
              LocalDate.of(1, 1, 1),
              Instant.parse("1500-01-01T00:00:00.000001Z"),
              LocalDateTime.of(9999, 12, 31, 23, 59),
              Period.ofMonths(-14),
              Duration.ofNanos(-1000),
              LocalTime.MAX,
              new BigDecimal("-1" + "0".repeat(35) + ".01"),
              null,
              Arrays.asList(
                  Row.of("m", Map.of("k", Arrays.asList(1, null))),
                  null,
                  Row.of("m", Map.of("empty", List.of())),
                  Row.of("m", Map.of())))
          .add(new Object[18])
          .build();

  private static final Frame PLAIN =
      Frame.builder(
              "n long, x double, s string, ok boolean, day date, at timestamp, wall timestamp_ntz")
          .add(
              Long.MAX_VALUE,
              0.1 + 0.2,
              "=1+1",
              true,
              LocalDate.of(2026, 3, 14),
              Instant.EPOCH,
              LocalDateTime.parse("2026-03-14T01:02:03.004"))
          .add(null, null, null, null, null, null, null)
          .add(
              -1,
              Double.NaN,
              "NA",
              false,
              LocalDate.of(1800, 1, 1),
              null,
              LocalDateTime.parse("2026-03-14T01:02:03.000004"))
          .add(0, 1e-300, "", null, null, null, null)
          .add(null, -1e300, " a,\t\"b\"\r\n\\N\u0001_x0041_\uD83D\uDE00 ", null, null, null, null)
          .add(null, null, "\\N", null, null, null, null)
          .add(null, null, null, null, null, null, null)
          .build();

  @TempDir Path folder;

  private Frame writtenAndRead(Frame frame, String name) {
    DataFiles.write(frame, folder.resolve(name));
    return DataFiles.read(folder.resolve(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.feather", "a.arrows.gz"})
  void aTypedFormatKeepsEveryType(String name) {
    assertThat(writtenAndRead(ALL_TYPES, name)).isEqualTo(ALL_TYPES);
    assertThat(writtenAndRead(ALL_TYPES.head(0), name)).isEqualTo(ALL_TYPES.head(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.CSV.GZ", "a.tsv", "a.json", "a.jsonl.gz", "a.xlsx", "a.pq"})
  void everyFormatKeepsAwkwardValues(String name) {
    assertThat(writtenAndRead(PLAIN, name)).isEqualTo(PLAIN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv", "a.xlsx"})
  void aSingleColumnOfTextTellsNullFromNa(String name) {
    for (List<String> values :
        List.of(
            Arrays.asList("a", "b", null),
            Arrays.asList(null, "a"),
            Arrays.asList("NA", "NL"),
            Arrays.asList("a;b;c", "d;e;f", "NA", null),
            Arrays.<String>asList(null, null))) {
      Frame frame = Frame.of(Column.of("s", DataType.Simple.STRING, values));
      assertThat(writtenAndRead(frame, name)).isEqualTo(frame);
    }
  }

  @Test
  void textStaysTextInASheet() {
    Frame frame =
        Frame.row("a", "007", "b", "12", "c", "2026-03-14", "d", "TRUE", "e", "NA", "f", "@x");
    assertThat(writtenAndRead(frame, "a.xlsx")).isEqualTo(frame);
  }

  @Test
  void jsonGivesEveryTypeBackWhenItIsDeclared() {
    Path file = folder.resolve("a.jsonl");
    DataFiles.write(ALL_TYPES, file);
    assertThat(DataFiles.options().typesLike(ALL_TYPES.schema()).load(file)).isEqualTo(ALL_TYPES);
  }

  @Test
  void parquetGoesThroughSeveralPagesAndRowGroups() {
    Random random = new Random(1);
    FrameBuilder rows = Frame.builder("id int, filler binary, items array<string>");
    for (int i = 0; i < 9000; i++) {
      byte[] filler = new byte[4000];
      filler[i % filler.length] = (byte) i;
      rows.add(i, filler, i % 7 == 0 ? null : Collections.nCopies(random.nextInt(4), "item " + i));
    }
    Frame frame = rows.build();
    Path file = folder.resolve("a.parquet");
    DataFiles.write(frame, file);
    List<Double> shares = new ArrayList<>();
    List<Frame> batches = new ArrayList<>();
    try (FileBatches read = DataFiles.options().onProgress(shares::add).open(file)) {
      read.forEach(batches::add);
    }
    assertThat(batches).hasSizeGreaterThan(4);
    assertThat(Frame.concat(batches).equals(frame)).isTrue();
    assertThat(shares).isSorted().endsWith(1.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv.gz", "a.parquet", "a.xlsx"})
  void aFailureMidwayLeavesTheFileAsItWas(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "before");
    assertThatThrownBy(() -> DataFiles.write(PLAIN.schema(), List.of(PLAIN, ALL_TYPES), file))
        .hasMessageStartingWith("a frame has the columns");
    assertThat(file).hasContent("before");
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @ParameterizedTest
  @CsvSource({"a.txt, names no format", "a.parquet.gz, names no format", "a.rds, can only be read"})
  void anEndingThatCannotBeWrittenIsRefused(String name, String cause) {
    assertThatThrownBy(() -> DataFiles.write(PLAIN, folder.resolve(name)))
        .hasMessageContaining(cause);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aTextTooLongForACellIsRefused() {
    assertThatThrownBy(() -> writtenAndRead(Frame.row("s", "x".repeat(32_768)), "a.xlsx"))
        .hasMessageContaining("32767 characters in a cell, and column `s` has 32768 in row 1");
  }
}
