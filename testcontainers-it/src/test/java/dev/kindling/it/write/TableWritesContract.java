package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.FunctionException;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.SparkTest;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** What holds for a table of any format, on any of the ways to write it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
abstract class TableWritesContract {
  static final List<String> OLD = List.of("1 10 a", "2 20 b", "3 30 c");

  Spark spark;
  String name;

  abstract Spark connect();

  abstract String format();

  String prefix() {
    return "";
  }

  @BeforeAll
  void open() {
    spark = connect();
  }

  @AfterAll
  void close() {
    spark.close();
  }

  @BeforeEach
  void name() {
    name = prefix() + SparkTest.freshName();
  }

  @AfterEach
  void drop() {
    spark.sql("drop table if exists " + name);
    assertThat(rows(spark.sql("show tables"))).noneMatch(table -> table.contains("__kindling_"));
  }

  /** Makes the table by SQL, as its owner would have. */
  void createPartitioned() {
    spark.sql(
        "create table %s (id long comment 'the key', n long, day string) using %s partitioned by (day) comment 'orders' tblproperties ('team' = 'sales')"
            .formatted(name, format()));
    spark.sql("insert into " + name + " values (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c')");
  }

  Table values(String rows, String columns) {
    return spark.sql("select * from values " + rows + " t(" + columns + ")");
  }

  List<String> stored() {
    return rows(spark.table(name)).stream().sorted().toList();
  }

  Table failing() {
    return spark
        .sql("select id from range(0, 4, 1, 4)")
        .apply(
            "id long, n long, day string",
            (f, part) -> {
              if (part.partition() == 3) {
                throw new IllegalStateException("boom");
              }
              return Frame.row("id", 9L, "n", 9L, "day", "a");
            });
  }

  void assertDefinitionIsKept() {
    String description = String.join("\n", rows(spark.sql("describe table extended " + name)));
    assertThat(description)
        .containsIgnoringCase("Provider " + format())
        .containsPattern("# Partition Information.*\n.*\nday string")
        .contains("team=sales", "the key", "orders");
  }

  @Test
  void anAppendMatchesNamesAndKeepsTheDefinition() {
    createPartitioned();
    OptionalLong written =
        values("('d', 40.0d, 4), ('a', null, 5)", "DAY, n, id").write().append().table(name).rows();
    assertThat(stored()).containsExactly("1 10 a", "2 20 b", "3 30 c", "4 40 d", "5 null a");
    assertThat(written)
        .isIn(
            spark.version().startsWith("3.")
                ? List.of(OptionalLong.empty(), OptionalLong.of(2))
                : List.of(OptionalLong.of(2)));
    assertDefinitionIsKept();
  }

  @Test
  void anAppendThatWouldChangeAValueAddsNoRow() {
    createPartitioned();
    Table late =
        spark.sql("select id, if(id = 999, 2.75d, id) n, 'a' day from range(0, 1000, 1, 4)");
    assertThatThrownBy(() -> late.write().append().table(name))
        .isInstanceOf(QueryException.class)
        .hasMessageStartingWith(
            "append: column `n` is long in the target, which cannot hold the double 2.75.")
        .hasMessageEndingWith("Nothing was written.");
    assertThat(stored()).isEqualTo(OLD);
  }

  @Test
  void anOverwriteMayReadItsOwnTable() {
    createPartitioned();
    spark
        .table(name)
        .filter(col("id").lt(3))
        .mutate("n", col("n").plus(1))
        .relocate("day")
        .write()
        .overwrite()
        .table(name);
    assertThat(stored()).containsExactly("1 11 a", "2 21 b");
    assertDefinitionIsKept();
  }

  @Test
  void aFailedOverwriteLeavesTheRows() {
    createPartitioned();
    assertThatThrownBy(() -> failing().write().overwrite().table(name))
        .isInstanceOf(
            spark.version().startsWith("3.") ? KindlingException.class : FunctionException.class);
    assertThat(stored()).isEqualTo(OLD);
  }

  @Test
  void anOverwriteMayChangeTheColumns() {
    createPartitioned();
    values("('z', 1L, 2.75d, 'new')", "day, id, n, note").write().overwrite().table(name);
    assertThat(rows(spark.table(name).select("id", "n", "note", "day")))
        .containsExactly("1 2.75 new z");
    assertDefinitionIsKept();
    values("(7)", "x").write().overwrite().table(name);
    assertThat(stored()).containsExactly("7");
  }

  @Test
  void overwritingPartitionsTwiceGivesTheSameTable() {
    createPartitioned();
    for (int run = 0; run < 2; run++) {
      values("(8, 80, 'b'), (9, 90, '007')", "id, n, day")
          .write()
          .overwritePartitions()
          .table(name);
      assertThat(stored()).containsExactly("1 10 a", "3 30 c", "8 80 b", "9 90 007");
    }
  }

  @Test
  void sparksOwnSettingForDynamicOverwritesIsObeyed() {
    createPartitioned();
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    try {
      values("(8, 80, 'b')", "id, n, day").write().overwrite().table(name);
    } finally {
      spark.conf().unset("spark.sql.sources.partitionOverwriteMode");
    }
    assertThat(stored()).containsExactly("1 10 a", "3 30 c", "8 80 b");
  }

  @Test
  void aFailedFirstWriteLeavesTheNameFree() {
    assertThatThrownBy(() -> failing().write().format(format()).table(name))
        .isInstanceOf(KindlingException.class);
    assertThat(spark.catalog().tableExists(name)).isFalse();
    values("(1, 10, '007')", "id, n, day").write().format(format()).partitionBy("day").table(name);
    assertThat(stored()).containsExactly("1 10 007");
    assertThatThrownBy(() -> spark.range(1).write().table(name))
        .hasMessageContaining("TABLE_OR_VIEW_ALREADY_EXISTS");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().format("json").table(name))
        .hasMessageContaining("is " + format() + ", and cannot take json");
  }

  @Test
  void onlyDeltaTakesAnOptionThatNarrowsAnOverwrite() {
    createPartitioned();
    TableWriter writer =
        values("(4, 40, 'a')", "id, n, day")
            .write()
            .overwrite()
            .option("replaceWhere", "day = 'a'");
    assertThatThrownBy(() -> writer.option("replaceUsing", "id").table(name))
        .hasMessageContaining("Use upsert(keys)");
    assertThatThrownBy(() -> writer.option("partitionOverwriteMode", "dynamic").table(name))
        .hasMessageContaining("Give only one");
    if (format().equals("delta")) {
      writer.table(name);
      assertThat(stored()).containsExactly("2 20 b", "3 30 c", "4 40 a");
    } else {
      assertThatThrownBy(() -> writer.table(name))
          .hasMessageContaining("only Delta knows the option replaceWhere");
      assertThat(stored()).isEqualTo(OLD);
    }
  }
}
