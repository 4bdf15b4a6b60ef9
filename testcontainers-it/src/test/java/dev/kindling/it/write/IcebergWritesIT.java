package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.TableWriter;
import org.junit.jupiter.api.Test;

/** Needs {@code -Dit.spark=4.1.2} or {@code 3.5.7}. */
class IcebergWritesIT extends LakeWritesContract {
  @Override
  String format() {
    return "iceberg";
  }

  @Override
  String prefix() {
    return "ice.db.";
  }

  @Override
  String version() {
    return rows(spark.sql("select snapshot_id from " + name + ".refs")).get(0);
  }

  @Test
  void hiddenPartitioningIsKeptAndRowsAreCountedOnce() {
    spark.sql(
        "create table "
            + name
            + " (id long, at timestamp) using iceberg partitioned by (days(at), truncate(10, id))");
    spark.sql("alter table " + name + " write ordered by id");
    String two = "(1, timestamp'2026-01-01 10:00:00'), (2, timestamp'2026-01-02 10:00:00')";
    assertThat(values(two, "id, at").repartition(2).write().append().table(name).rows())
        .hasValue(2);
    values("(3, timestamp'2026-01-02 23:00:00')", "id, at")
        .write()
        .overwritePartitions()
        .table(name);
    assertThat(rows(spark.table(name).select("id"))).containsExactlyInAnyOrder("1", "3");
    spark.sql("select *, 'x' note from " + name).write().overwrite().table(name);
    assertThat(String.join("\n", rows(spark.sql("describe extended " + name))))
        .contains("days(at)", "truncate(10, id)", "note", "sort-order=id ASC");
  }

  @Test
  void partitionsAreNotOverwrittenAmongFilesOfAnEarlierPartitioning() {
    spark.sql("create table " + name + " (id int, day string) using iceberg");
    values("(1, 'a'), (2, 'b')", "id, day").write().append().table(name);
    spark.sql("alter table " + name + " add partition field day");
    TableWriter reload = values("(3, 'a')", "id, day").write().overwritePartitions();
    assertThatThrownBy(() -> reload.table(name))
        .hasMessageContaining("before its partitioning changed");
    spark.table(name).write().overwrite().table(name);
    reload.table(name);
    assertThat(stored()).containsExactly("2 b", "3 a");
  }

  @Test
  void aBranchIsNamedWithTheTable() {
    createPartitioned();
    spark.sql("alter table " + name + " create branch dev");
    TableWriter writer = values("(4, 40, 'd')", "id, n, day").write().overwrite();
    assertThatThrownBy(() -> writer.option("branch", "dev").table(name))
        .hasMessageContaining("branch_dev");
    writer.table(name + ".branch_dev");
    assertThat(rows(spark.table(name + ".branch_dev"))).containsExactly("4 40 d");
    assertThat(stored()).isEqualTo(OLD);
  }
}
