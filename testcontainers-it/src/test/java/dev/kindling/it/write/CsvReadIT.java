package dev.kindling.it.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Functions;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CSV files as other programs write them, read on the cluster. */
@Tag("contract")
class CsvReadIT extends SparkTest {
  private static final String TYPES =
      "i int, n long, x double, ok boolean, s string, day date, at timestamp";

  @TempDir Path folder;

  @BeforeEach
  void needsTheServersFiles() {
    Servers.local();
  }

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("in.csv"), text).toString();
  }

  @Test
  void whatRWrites() throws IOException {
    String path =
        file(
            """
            "","n","x","ok","s","day","at"
            "1",1e+05,-Inf,TRUE,"a ""b""\",2026-01-02,2026-01-02 03:04:05
            "2",NA,NA,NA,NA,NA,NA
            """);
    assertThat(rows(spark.read().schema(TYPES).csv(path)))
        .containsExactly(
            "1 100000 -Infinity true a \"b\" 2026-01-02 2026-01-02T03:04:05Z",
            "2 null null null null null null");
    assertThat(spark.read().csv(path).collect().column("s").values())
        .isEqualTo(Arrays.asList("a \"b\"", null));
  }

  @Test
  void whatPandasWrites() throws IOException {
    String path =
        file(
            """
            ,n,x,ok,s,day,at
            0,3.0,inf,True,NA,2026-01-02 00:00:00,2026-01-02 03:04:05.000006+01:00
            1,,"",,"",,
            """);
    assertThat(rows(spark.read().schema(TYPES).csv(path)))
        .containsExactly(
            "0 3 Infinity true NA 2026-01-02 2026-01-02T02:04:05.000006Z",
            "1 null null null  null null");
    assertThat(spark.read().csv(path).columnNames()).startsWith("_c0", "n");
  }

  @Test
  @Tag("once")
  void namibiaIsNotMissing() throws IOException {
    Table read = spark.read().csv(file("\"country\",\"note\"\n\"NA\",NA\n"));
    assertThat(read.collect().rows().get(0).values()).isEqualTo(Arrays.asList("NA", null));
    String both = file("\"country\",\"n\"\n\"NA\",1\nNA,2\n");
    assertThatThrownBy(() -> spark.read().csv(both))
        .hasMessageContaining("column `country` may have both");
  }

  @Test
  void mixedLineEndingsGiveCleanCells() throws IOException {
    assertThat(rows(spark.read().csv(file("id,x\n1,a\r\n2,\r\n3,c\n"))))
        .containsExactly("1 a", "2 null", "3 c");
    assertThat(rows(spark.read().csv(file("x\r\nc\nd\r\n")))).containsExactly("c", "d");
  }

  @Test
  @Tag("once")
  void quotesThatMeanNothingAndCellsThatSpanLinesAreKept() throws IOException {
    assertThat(rows(spark.read().csv(file("id,x\n1,5\" disk\n2,\"a,\n3,b\n\"\n"))))
        .containsExactly("1 5\" disk", "2 a,\n3,b\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      textBlock =
          """
          id,x;1,"5 inch;2,b;3,c;      | id string, x string    | a quote is never closed
          id,x;1,";2,b                 | id string, x string    | a quote is never closed
          id,x;1,"5 inch;2,"b";        | id string, x string    | a quote is never closed
          id,x;1,a,b;                  | id string, x string    | a row does not have 2 cells: 1,a,b
          x;a;;b;                      | x string               | one column and blank lines
          x,id;1,2;                    | id int, x int          | its header differs from the schema
          id,x;1,1.239;                | id int, x decimal(9,2) | column `x` is decimal(9,2), which cannot hold "1.239"
          id,x;1,2026-01-02 03:04:05;  | id int, x date         | column `x` is date, which cannot hold
          id,x;1,1e50;                 | id int, x float        | column `x` is float, which cannot hold
          id,x;1,9007199254740993;     | id int, x double       | column `x` is double, which cannot hold
          sep=,;id,x;1,2;              | id int, x int          | begins with Excel
          id,x;1,2.5;                  | id int, x int          | column `x` is int, which cannot hold "2.5"
          """)
  void aBadFileIsAnErrorWithItsNameAndTheReason(String lines, String columns, String reason)
      throws IOException {
    String path = file(lines.replace(';', '\n'));
    assertThatThrownBy(
            () ->
                spark
                    .read()
                    .schema(columns)
                    .csv(path)
                    .filter(Functions.col("x").isNotNull())
                    .collect())
        .isInstanceOf(QueryException.class)
        .hasMessageContainingAll("in.csv", reason);
  }

  @Test
  @Tag("once")
  void filesMustAgreeOnTheirHeader() throws IOException {
    Files.writeString(folder.resolve("a.csv"), ",x,y\n0,1,2\n");
    Files.writeString(folder.resolve("b.csv"), ",y,x\n0,2,1\n");
    assertThatThrownBy(() -> spark.read().csv(folder.toString()))
        .hasMessageContaining("its header differs from that of the other files");
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    String path =
        Files.writeString(folder.resolve("in.csv"), "n\u00e4me,x\nM\u00fcller,1\n", ISO_8859_1)
            .toString();
    assertThatThrownBy(() -> spark.read().csv(path))
        .hasMessageContaining("in.csv: it is not UTF-8");
    assertThat(
            rows(
                spark
                    .read()
                    .option("encoding", "ISO-8859-1")
                    .schema("`n\u00e4me` string, x int")
                    .csv(path)))
        .containsExactly("M\u00fcller 1");
  }

  @Test
  @Tag("once")
  void aCellKeepsItsLineBreaksInAFileFromWindows() throws IOException {
    assertThat(rows(spark.read().csv(file("id,x\r\n1,\"p\r\nq\nr\"\r\n2,b\r\n"))))
        .containsExactly("1 p\r\nq\nr", "2 b");
  }

  @Test
  @Tag("once")
  void naMayNotMeanTwoThingsInOneRead() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "\"id\",\"x\"\n1,NA\n");
    Files.writeString(folder.resolve("b.csv"), "id,x\n2,b\n");
    assertThat(spark.read().csv(folder.toString()).dropNulls().count()).isEqualTo(1);
    Files.writeString(folder.resolve("c.csv"), "id,x\n3,NA\n");
    assertThatThrownBy(() -> spark.read().csv(folder.toString()))
        .hasMessageContaining("in other files NA is text");
  }
}
