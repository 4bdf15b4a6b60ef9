package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableReader;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class JsonReadIT extends SparkTest {
  private static final String COLUMNS = "a decimal(5,2), b map<string,array<decimal(5,2)>>";

  @TempDir Path folder;

  private String write(String text) throws IOException {
    Servers.local();
    Files.writeString(Files.createDirectory(folder.resolve("day=1")).resolve("a.json"), text);
    return folder.toString();
  }

  @Test
  void decimalsThatFitKeepTheirDeclaredTypes() throws IOException {
    Table read =
        spark.read().schema(COLUMNS).json(write("{\"a\":1.500,\"b\":{\"k\":[2,null]}}\n{}"));
    assertThat(read.schema()).hasToString(COLUMNS + ", day int");
    assertThat(rows(read)).containsExactly("1.50 {k -> [2.00, null]} 1", "null null 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":999.999}", "{\"b\":{\"k\":[1.239]}}"})
  void aDecimalThatWouldBeRoundedIsAnError(String line) throws IOException {
    assertThatThrownBy(spark.read().schema(COLUMNS).json(write(line))::collect)
        .isInstanceOf(QueryException.class)
        .hasMessageContainingAll("a.json: column `", "which cannot hold");
  }

  @Test
  void aDeclaredDateInAFoldersNameIsCheckedAndStillSkipsFiles() throws IOException {
    Servers.local();
    Files.writeString(
        Files.createDirectory(folder.resolve("d=2026-01-01")).resolve("a.json"), "{\"a\":1}");
    Files.writeString(
        Files.createDirectory(folder.resolve("d=2026-01-02")).resolve("a.json"), "{\"a\":");
    TableReader reader = spark.read().schema("a int, d date");
    assertThat(rows(reader.json(folder.toString()).filter(col("d").eq(LocalDate.of(2026, 1, 1)))))
        .containsExactly("1 2026-01-01");
    Files.move(folder.resolve("d=2026-01-02"), folder.resolve("d=2026-01-02T10%3A30"));

    assertThatThrownBy(() -> reader.json(folder.toString()))
        .hasMessageContaining("column `d` is date, which cannot hold the value in its folder");
  }

  @Test
  void aDateMayHaveItsMidnightButNoOtherTime() throws IOException {
    String path =
        write(
            """
            {"a":"2026-01-02","b":[{"d":"2026-01-03T00:00:00.000Z"},null],"c":"2026-01-04T23:59:00"}
            {"a":null}
            """);
    Table read = spark.read().schema("a date, b array<struct<d:date>>").json(path);
    assertThat(read.schema()).hasToString("a date, b array<struct<d:date>>, day int");
    assertThat(rows(read.select("a"))).containsExactly("2026-01-02", "null");
    assertThat(rows(read).get(0)).contains("2026-01-03");
    assertThatThrownBy(spark.read().schema("c date").json(path)::collect)
        .hasMessageContaining("a.json: column `c` is date, which cannot hold 2026-01-04T23:59:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":1}{\"a\":2}", "{\"a\":1}, {\"a\":2}"})
  void aSecondObjectOnALineIsAnError(String line) throws IOException {
    String path = write(line);
    assertThatThrownBy(() -> spark.read().json(path))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("a.json: a line holds more than one JSON value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"o":{"id":1}}     | {"o":{"ID":2}}                 | differs from another's only in case
          {"a":1}            | {"a":1,"":2}                   | name is empty
          {"o":[{"n":0.5}]}  | {"o":[{"n":9007199254740993}]} | would round an integer
          {"a":1}            | {"a":                          | is not a whole JSON object
          """)
  void whatInferenceWouldLoseIsAnError(String first, String second, String cause)
      throws IOException {
    String path = write(first + "\n" + second);
    // Spark 3.5 refuses names that differ in case by itself.
    assumeTrue(isAtLeast("4") || !cause.contains("case"));
    assertThatThrownBy(() -> spark.read().json(path)).hasMessageContainingAll("a.json: ", cause);
  }

  @Test
  void longIntegersAndTextsThatOnlyLookLikeFieldsAreRead() throws IOException {
    String path =
        write(
            "{\"id\":9007199254740993,\"s\":\"\\\"S\\\":\\\"\\\":\",\"x\":0.5}\n{\"x\":1000000000000000000}");
    assertThat(rows(spark.read().json(path).select("id", "x")))
        .containsExactly("9007199254740993 0.5", "null 1.0E18");
  }

  @Test
  void aCacheServesOnlyItsOwnTable() throws IOException {
    String path = write("{\"a\":1}");
    try (Spark other = Servers.connection().connect()) {
      Table cached = other.read().json(path).cache();
      assertThat(rows(cached)).containsExactly("1 1");
      Files.writeString(folder.resolve("day=1/a.json"), "{\"a\":22}");
      assertThat(rows(cached)).containsExactly("1 1");
      assertThat(rows(other.read().json(path))).containsExactly("22 1");
      assertThat(rows(spark.read().json(path))).containsExactly("22 1");
    }
  }

  @Test
  void theColumnsAreFoundOnce() throws IOException {
    Table read = spark.read().json(write("{\"a\":1,\"b c\":{\"d.e\":[0.5]}}"));
    Path file = Files.writeString(folder.resolve("day=1/a.json"), "what would fail an inference");
    Table derived = read.mutate("twice", col("a").times(2));
    assertThat(derived.schema().names()).containsExactly("a", "b c", "day", "twice");
    Files.writeString(file, "{\"a\":2,\"b c\":{\"d.e\":[1.5]}}");
    assertThat(rows(derived.select("twice", "day"))).containsExactly("4 1");
    assertThat(rows(derived).get(0)).contains("[1.5]");
  }

  @Test
  void linesThatOnlyLookLikeTwoValuesAreRead() throws IOException {
    String path = write("{'a':'}{'},\r\n\n[{\"a\":\"x\"},{\"a\":\"y\"}]\n{\"a\":\"][\"} // }{");
    assertThat(rows(spark.read().option("allowComments", true).json(path).select("a")))
        .containsExactly("}{", "x", "y", "][");
  }

  @Test
  void multiLineLosesNoObjectOfAFile() throws IOException {
    String path = write("{\"a\":1}\n{\"a\":2}\n");
    TableReader whole = spark.read().option("multiLine", true);
    for (TableReader reader : List.of(whole, whole.schema("a int"))) {
      assertThatThrownBy(() -> reader.json(path))
          .hasMessageContainingAll(
              "a.json: it holds more than one JSON value", "leave multiLine out");
    }
    Files.writeString(folder.resolve("day=1/a.json"), "[\r\n {\"a\": 1},\r\n {\"a\": 2}\r\n]\r\n");
    assertThat(rows(whole.json(path))).containsExactly("1 1", "2 1");
  }
}
