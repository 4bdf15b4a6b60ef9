package dev.kindling.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.WriteMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  private static final Existing TABLE =
      new Existing("parquet", Schema.parse("id long, x double, day date"), List.of("day"));

  private static WriteRequest request(WriteMode mode) {
    return new WriteRequest(mode, List.of(), null, null, Map.of());
  }

  private static Shape shape(WriteRequest request, String rows) {
    return Shape.of(request, Schema.parse(rows), TABLE, false);
  }

  @Test
  void anAppendTakesTheTablesNamesAndOrder() {
    Shape shape = shape(request(WriteMode.APPEND), "DAY date, x double, id int");
    assertThat(shape.columns().sql())
        .extracting(column -> column.name() + " = " + column.sql())
        .containsExactly("id = CAST(c2 AS long)", "x = c1", "day = c0");
    assertThat(shape.partitioning()).containsExactly("day");
  }

  @Test
  void anAppendOfOtherColumnsListsTheDifference() {
    assertThatThrownBy(() -> shape(request(WriteMode.APPEND), "id long, y double, day date"))
        .hasMessage(
            """
            the columns differ from the target's.
              missing: x
              not in the target: y
              Add, rename or drop columns first. Only an overwrite of all rows can change the target's columns.""");
  }

  @Test
  void anAppendCannotChangeThePartitioning() {
    WriteRequest request = request(WriteMode.APPEND).withPartitionBy(List.of("id"));
    assertThatThrownBy(() -> shape(request, "id long, x double, day date"))
        .hasMessageStartingWith("partitionBy differs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x float, day date, id int              | false | id x day   | [day]
          id long, x string, day date            | true  | id x day   | [day]
          day date, id long, x double, y boolean | true  | day id x y | [day]
          id long, x double                      | true  | id x       | []
          """)
  void anOverwriteRedefinesOnlyWhatItMust(
      String rows, boolean redefines, String names, String partitioning) {
    Shape shape = shape(request(WriteMode.OVERWRITE), rows);
    assertThat(shape.redefines()).isEqualTo(redefines);
    assertThat(String.join(" ", shape.columns().names())).isEqualTo(names);
    assertThat(shape.partitioning()).hasToString(partitioning);
  }

  @Test
  void aTransformGoesWithItsColumn() {
    Schema schema = Schema.parse("id long, `a b` timestamp");
    Frame description =
        Frame.builder("name string, type string, comment string")
            .add("id", "bigint", "the key")
            .add("a b", "timestamp", null)
            .add("", "", "")
            .add("# Partitioning", "", "")
            .add("Part 0", "days(`a b`)", "")
            .add("Part 1", "bucket(4, id)", "")
            .add("# Detailed Table Information", "", "")
            .add("Provider", "ICEBERG", "")
            .build();
    Existing table = Existing.described(schema, description);
    assertThat(table.format()).isEqualTo("iceberg");
    assertThat(table.comments()).isEqualTo(Map.of("id", "the key"));
    assertThat(
            Shape.of(request(WriteMode.OVERWRITE), Schema.parse("`a b` timestamp"), table, false)
                .partitioning())
        .containsExactly("days(`a b`)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int                 | double               | true
          long                | double               | false
          int                 | float                | false
          int                 | decimal(12,2)        | true
          int                 | decimal(11,2)        | false
          decimal(5,2)        | decimal(6,3)         | true
          decimal(5,2)        | decimal(5,3)         | false
          void                | array<date>          | true
          date                | timestamp            | false
          struct<a:int,b:int> | struct<b:long,a:int> | true
          struct<a:int>       | struct<b:int>        | false
          """)
  void someTypesHoldEveryValueOfAnother(String from, String to, boolean fits) {
    assertThat(Conversions.alwaysFits(DataType.parse(from), DataType.parse(to))).isEqualTo(fits);
  }
}
