package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;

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
}
