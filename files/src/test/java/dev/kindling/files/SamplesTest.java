package dev.kindling.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What pandas, pyarrow, Polars, DuckDB and R write is read exactly. */
class SamplesTest {
  private static String read(String name) {
    return Samples.text(DataFiles.read(Samples.named(name)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pandas.parquet", "pandas.feather", "pyarrow-zstd.feather", "pyarrow-gzip.parquet",
        "pyarrow-brotli.parquet", "pyarrow-zstd.parquet", "pyarrow-lz4.parquet",
            "pyarrow-none.parquet"
      })
  void categoriesAndUnsignedAndNestedTypesInEveryCompression(String name) {
    assertThat(read(name))
        .isEqualTo(
            """
            kind string, u8 short, u16 int, u32 long, u64 decimal(20,0), half float, at timestamp, took interval day to second, day date, cost decimal(7,2), tags array<string>, point struct<x:long,ys:array<array<double>>>, none void
            ["lo",0,0,0,0,1.5,"2026-03-14T11:30:01.000001Z","PT1M30S","2026-03-14",1.50,["a",null],{"x":1,"ys":[[1.5],[]]},null]
            [null,1,1,1,1,5.9604645E-8,null,null,null,null,null,null,null]
            ["hi",255,65535,4294967295,18446744073709551615,-65504.0,"1969-12-31T22:59:59Z","PT-1S","0001-01-01",-99999.99,[],{"x":null,"ys":null},null]
            """);
  }

  @Test
  void arrowsRarerTypes() {
    assertThat(read("pyarrow-rare.feather"))
        .isEqualTo(
            """
            pair array<byte>, code binary, day date, clock time, wide decimal(20,1), counts map<string,int>
            [[1,2],"YWI=","2026-03-14","01:02:03",1.5,{"a":1,"b":null}]
            [null,null,null,null,null,null]
            [[3,null],"AP8=","1969-12-31","23:59:00",-2.5,{}]
            """);
    assertThat(DataFiles.read(Samples.named("pyarrow-rare.parquet")))
        .isEqualTo(DataFiles.read(Samples.named("pyarrow-rare.feather")).drop("pair"));
  }

  @Test
  void sparksOldTimestamps() {
    assertThat(DataFiles.read(Samples.named("pyarrow-int96.parquet")))
        .isEqualTo(DataFiles.read(Samples.named("pandas.parquet")).select("at"));
  }

  @Test
  void anArrowFileMayBePaddedAfterItsMagic() throws IOException {
    byte[] file = Files.readAllBytes(Samples.named("polars.arrow"));
    byte[] padded = new byte[file.length + 56];
    System.arraycopy(file, 0, padded, 0, 8);
    System.arraycopy(file, 8, padded, 64, file.length - 8);
    try (FileBatches batches = DataFiles.options().open(new ByteArrayInputStream(padded), "in")) {
      assertThat(Samples.text(batches.collect())).isEqualTo(read("polars.arrow"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pandas.csv", "pandas.tsv.gz"})
  void pandasTextKeepsItsRowOfNulls(String name) {
    assertThat(read(name))
        .isEqualTo(
            """
            id double, x double, text string, ok boolean, at timestamp_ntz
            [1.0,0.30000000000000004,"a, \\"b\\"",true,"2026-03-14T12:30:01"]
            [null,null,null,null,null]
            [3.0,-2.5,"\u00e9\uD83D\uDE00",false,"1969-12-31T23:59:59"]
            """);
  }

  @Test
  void pandasJsonHasAnObjectForEachColumn() {
    assertThat(DataFiles.read(Samples.named("pandas.json")))
        .isEqualTo(DataFiles.read(Samples.named("pandas.csv")).drop("x", "at"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pandas-years.parquet", "pandas-years.feather"})
  void pandasRangeIndexIsAColumnAndItsPeriodsAreRefused(String name) {
    assertThatThrownBy(() -> read(name)).hasMessageContaining("column `p` holds pandas' periods");
    assertThat(Samples.text(DataFiles.options().types("p long").load(Samples.named(name))))
        .isEqualTo("p long, year long\n[600,2019]\n[601,2021]\n");
  }

  @Test
  void pandasWorkbook() {
    assertThat(read("pandas.xlsx"))
        .isEqualTo(
            """
            id long, x double, text string, ok boolean, at timestamp_ntz
            [1,0.3,"a, \\"b\\"",true,"2026-03-14T12:30:01"]
            [3,-2.5,"\u00e9\uD83D\uDE00",false,"1969-12-31T23:59:59"]
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"polars.parquet", "polars.arrow", "polars-lz4.arrow"})
  void polarsViewsAndCategories(String name) {
    assertThat(read(name))
        .isEqualTo(
            """
            id long, x double, text string, kind string, u32 long, took interval day to second, tags array<string>, both struct<id:long,text:string>
            [1,0.5,"longer than twelve bytes","longer than twelve bytes",1,"PT0.001S",["longer than twelve bytes"],{"id":1,"text":"longer than twelve bytes"}]
            [null,null,null,null,null,null,[null],{"id":null,"text":null}]
            [3,-2.0,"","",3,"PT0.003S",[""],{"id":3,"text":""}]
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"polars.csv", "polars.jsonl"})
  void polarsTextKeepsItsRowOfNulls(String name) {
    assertThat(DataFiles.read(Samples.named(name)))
        .isEqualTo(DataFiles.read(Samples.named("polars.parquet")).select("id", "x", "text"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb.csv", "duckdb.json"})
  void duckDbTextKeepsItsRowOfNulls(String name) {
    assertThat(read(name))
        .isEqualTo(
            """
            id long, x double, text string, ok boolean, day date, seen timestamp
            [1,0.5,"a, \\"b\\"",true,"2026-03-14","2026-03-14T12:30:01.500Z"]
            [null,null,null,null,null,null]
            [3,-2.0,"",false,"1969-12-31","1969-12-31T23:59:59Z"]
            """);
  }

  @Test
  void duckDbParquet() {
    assertThat(read("duckdb.parquet"))
        .isEqualTo(
            """
            u8 short, u64 decimal(20,0), cost decimal(4,2), wide decimal(30,1), id string, took interval day to second, clock time, nested array<struct<a:array<int>>>, counts map<string,int>, kind string
            [255,18446744073709551615,1.50,1.5,"00112233-4455-6677-8899-aabbccddeeff","PT48H3S","01:02:03",[{"a":[1,null]}],{"k":1},"lo"]
            [null,null,null,null,null,null,null,null,null,null]
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"r.rds", "r-xz.rds", "r-bzip2.rds", "r-plain.rds", "r.csv"})
  void aDataFrameOfR(String name) {
    assertThat(Samples.text(DataFiles.options().types("i int").load(Samples.named(name))))
        .isEqualTo(
            """
            i int, d double, s string, l boolean, f string, day date
            [1,1.5,"NA",true,"lo","2026-03-14"]
            [2,null,null,null,null,null]
            [3,"Infinity","\u00e9",false,"hi","1969-12-31"]
            """);
  }

  @Test
  void jsonliteLeavesMissingValuesOut() {
    assertThat(DataFiles.read(Samples.named("r.json")))
        .isEqualTo(DataFiles.read(Samples.named("r.csv")).drop("d"));
  }

  @Test
  void rowNamesThatAreTextBecomeAColumn() {
    assertThat(read("r-mtcars.rds"))
        .startsWith("rowname string, mpg double, cyl double\n[\"Mazda RX4\",21.0,6.0]");
  }

  @ParameterizedTest
  @CsvSource({"r-model.rds, 'an object of class lm, not a data frame'", "r.RData, saveRDS()"})
  void otherFilesOfRAreRefusedByName(String name, String cause) {
    assertThatThrownBy(() -> read(name)).hasMessageContaining(cause);
  }

  @Test
  void declaredTypesConvertATypedFileUnlessThatLosesSomething() {
    Path file = Samples.named("polars.parquet");
    assertThat(DataFiles.options().types("id string").load(file).column("id").values())
        .containsExactly("1", null, "3");
    assertThatThrownBy(() -> DataFiles.options().types("x int").load(file))
        .hasMessageEndingWith("column `x`: 0.5 does not fit int");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "duckdb.parquet",
        "pandas.feather",
        "pandas.xlsx",
        "r.rds",
        "r.json",
        "duckdb.json",
        "pandas.tsv.gz"
      })
  void bytesWithoutANameShowTheirFormat(String name) throws IOException {
    try (InputStream in = Files.newInputStream(Samples.named(name));
        FileBatches batches = DataFiles.options().open(in, "stdin")) {
      assertThat(Samples.text(batches.collect())).isEqualTo(read(name));
    }
  }
}
