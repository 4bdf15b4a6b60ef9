package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.KindlingException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.it.support.Checkout;
import dev.kindling.local.internal.Server;
import dev.kindling.local.internal.ServerSettings;
import dev.kindling.local.internal.Warehouse;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables in a Hive metastore, as the command's warehouse has, and in a database over JDBC. */
@Tag("lake")
class HiveWritesIT extends TableWritesContract {
  private Server server;

  @Override
  Spark connect() {
    ServerSettings settings = new ServerSettings();
    settings.warehouse =
        new Warehouse(
            Checkout.ROOT.resolve("testcontainers-it/target/ware house-" + UUID.randomUUID()));
    server = Server.start(settings, false);
    return Spark.connect(server.url());
  }

  @AfterAll
  @Override
  void close() {
    super.close();
    server.close();
  }

  @Override
  String format() {
    return "parquet";
  }

  @Test
  void randomFramesReadBackEqualOrAreRefused() {
    new WriteOracle(spark, format(), () -> Target.table(spark, "")).check(2);
  }

  @Test
  void aTableOfHivesOwnKindKeepsItsFormat() {
    spark.sql(
        "create table "
            + name
            + " (id long, text string) partitioned by (day string) row format delimited fields terminated by ','");
    values("(1, 'a', 'x'), (2, 'b', 'y')", "id, text, day").write().append().table(name);
    assertThatThrownBy(
            () -> values("(3, 'a,b', 'x')", "id, text, day").write().append().table(name))
        .hasMessageContaining("delimiter");
    assertThatThrownBy(
            () -> values("(3, 'a', string(null))", "id, text, day").write().append().table(name))
        .hasMessageContaining("back as text");
    spark
        .sql("select id + 10 id, text, day from " + name + " where id = 1")
        .write()
        .overwrite()
        .table(name);
    assertThat(stored()).containsExactly("11 a x");
    assertThat(String.join("\n", rows(spark.sql("describe extended " + name))))
        .contains("LazySimpleSerDe");
  }

  @Test
  void aDatabaseKeepsItsRowsThroughAFailure() {
    String url = "jdbc:derby:memory:shop;create=true";
    Function<Table, TableWriter> to =
        rows -> rows.write().format("jdbc").option("url", url).option("dbtable", "orders");
    to.apply(values("(1L, 10L)", "id, n")).save();
    assertThatThrownBy(() -> to.apply(failing().drop("day")).overwrite().save())
        .isInstanceOf(KindlingException.class);
    assertThatThrownBy(() -> to.apply(values("(2, 2.5)", "id, n")).append().save())
        .hasMessageContaining("cannot hold");
    Table stored = spark.read().option("url", url).option("dbtable", "orders").load("jdbc");
    assertThat(to.apply(stored.unionAll(stored)).overwrite().save().rows()).hasValue(2);
    assertThat(rows(stored)).containsExactly("1 10", "1 10");
    assertThatThrownBy(() -> to.apply(stored).save()).hasMessageContaining("ALREADY_EXISTS");
    TableWriter truncating = to.apply(values("(2, 2.75)", "id, n")).option("truncate", true);
    assertThatThrownBy(() -> truncating.overwrite().save()).hasMessageContaining("cannot hold");
    assertThat(rows(stored)).containsExactly("1 10", "1 10");
    TableWriter tooLong = to.apply(values("(repeat('x', 9))", "s")).option("dbtable", "short");
    to.apply(values("('x')", "s"))
        .option("dbtable", "short")
        .option("createTableColumnTypes", "s varchar(2)")
        .save();
    assertThatThrownBy(() -> tooLong.append().save())
        .hasMessageNotContaining("may have been added");
    assertThatThrownBy(() -> tooLong.option("numPartitions", 2).append().save())
        .hasMessageContaining("Some of the rows may have been added");
    // Derby has at most 31 digits.
    Table fine = spark.sql("select cast(0.123456789012345678 as decimal(38, 18)) x");
    assertThatThrownBy(() -> to.apply(fine).option("dbtable", "fine").save())
        .hasMessageContainingAll("cannot hold", "0.123456789012345678", "has been created");
    to.apply(values("(1.25, 'a', true)", "x, s, b")).option("dbtable", "fine").overwrite().save();
    assertThat(rows(spark.read().option("url", url).option("dbtable", "fine").load("jdbc")))
        .containsExactly("1.25000000000 a true");
  }

  @Test
  void hivesOtherDelimitersAndItsCsvAreRespected() {
    spark.sql(
        "create table "
            + name
            + " (xs array<string>) row format delimited collection items terminated by '|'");
    assertThatThrownBy(() -> values("(array('a|b'))", "xs").write().append().table(name))
        .hasMessageContaining("delimiter");
    spark.sql("drop table " + name);
    spark.sql(
        "create table "
            + name
            + " (a string, b string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'");
    assertThatThrownBy(() -> values("('a', null)", "a, b").write().append().table(name))
        .hasMessageContaining("have no null");
    values("('a', 'b,c')", "a, b").write().append().table(name);
    assertThat(stored()).containsExactly("a b,c");
  }
}
