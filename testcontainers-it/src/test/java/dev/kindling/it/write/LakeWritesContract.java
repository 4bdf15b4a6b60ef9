package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.it.support.Servers;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What holds for Delta and Iceberg besides. */
@Tag("lake")
abstract class LakeWritesContract extends TableWritesContract {
  @Override
  Spark connect() {
    return Servers.lake().connect();
  }

  /** The version or snapshot that the table is at. */
  abstract String version();

  @Test
  void anUpsertRunTwiceGivesTheSameTable() {
    createPartitioned();
    for (int run = 0; run < 2; run++) {
      values("(2, 21, 'x'), (4, 40, 'd'), (null, 0, 'd')", "id, n, day")
          .write()
          .upsert("id")
          .table(name);
      assertThat(stored()).containsExactly("1 10 a", "2 21 x", "3 30 c", "4 40 d", "null 0 d");
    }
    assertDefinitionIsKept();
  }

  @Test
  void anUpsertKeepsTheColumnsThatItIsNotGiven() {
    createPartitioned();
    values("(2, 'b', 21)", "id, day, n").drop("day").write().upsert("id").table(name);
    assertThat(stored()).containsExactly("1 10 a", "2 21 b", "3 30 c");
  }

  @Test
  void anUpsertRefusesAKeyThatComesTwice() {
    Runnable twice =
        () ->
            values("(7, 1, 'a'), (7, 2, 'a')", "id, n, day")
                .write()
                .format(format())
                .upsert("id", "day")
                .table(name);
    String message = "upsert: more than one of the given rows has the key id = 7, day = a.";
    assertThatThrownBy(twice::run).hasMessageStartingWith(message);
    assertThat(spark.catalog().tableExists(name)).isFalse();
    createPartitioned();
    assertThatThrownBy(twice::run).hasMessageStartingWith(message);
    assertThat(stored()).isEqualTo(OLD);
  }

  @Test
  void historyOutlastsOverwrites() {
    createPartitioned();
    String before = version();
    values("(4, 40, 'd')", "id, n, day").write().overwrite().table(name);
    values("('other', 'd')", "text, day").write().overwrite().table(name);
    assertThat(rows(spark.sql("select * from " + name + " version as of " + before)))
        .containsExactlyInAnyOrderElementsOf(OLD);
  }

  @Test
  void aColumnThatTakesNoNullTakesAConvertedValue() {
    spark.sql("create table " + name + " (id int not null) using " + format());
    spark.sql("select if(id < 5, id, null) id from range(1)").write().append().table(name);
    assertThat(stored()).containsExactly("0");
  }

  @Test
  void notNullOutlastsAChangeOfColumns() {
    spark.sql(
        "create table %s (id int not null, n int not null, gone int not null, free int) using %s"
            .formatted(name, format()));
    values("(1, 0.5d, 2, 'a')", "id, n, free, extra").write().overwrite().table(name);
    assertThat(spark.table(name).columnInfo())
        .extracting(column -> column.name() + " " + column.nullable())
        .containsExactly("id false", "n false", "free true", "extra true");
    assertThatThrownBy(() -> values("(2, 1), (null, 1)", "id, n").write().overwrite().table(name))
        .hasMessageContaining("column `id` is NOT NULL in the target, and cannot hold null");
    assertThatThrownBy(() -> spark.sql("insert into " + name + " values (null, 1, 1, 'b')"))
        .isInstanceOf(QueryException.class);
    assertThat(stored()).containsExactly("1 0.5 2 a");
  }

  @Test
  void randomFramesReadBackEqualOrAreRefused() {
    new WriteOracle(spark, format(), () -> Target.table(spark, prefix())).check(3);
  }

  @Test
  void aFaultAtAnyStepLeavesTheOldRowsOrTheNew() throws IOException {
    WriteFaults.check(
        Servers.lake(),
        spark,
        format(),
        Target.table(spark, prefix()),
        WriteOracle.Mode.UPSERT,
        WriteOracle.Mode.OVERWRITE);
  }
}
