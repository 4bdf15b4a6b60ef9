package dev.kindling.it.write;

import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.it.write.WriteOracle.Mode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random frames and injected faults, on plain files. */
@Timeout(900)
@Tag("contract")
class WriteOracleIT extends SparkTest {
  @TempDir Path folder;
  private final String schema = freshName();

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "json", "csv"})
  void pathsReadBackEqualOrAreRefused(String format) {
    Servers.local();
    new WriteOracle(spark, format, () -> Target.path(spark, folder)).check(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "json", "csv"})
  @Tag("once")
  @Tag("slow")
  void tablesReadBackEqualOrAreRefused(String format) {
    Servers.local();
    new WriteOracle(spark, format, () -> Target.table(spark, "")).check(1);
  }

  @Test
  @Tag("once")
  @Tag("slow")
  void aPathOutlastsAFaultAtAnyStep() throws IOException {
    WriteFaults.check(
        Servers.local(), spark, "parquet", Target.path(spark, folder), Mode.APPEND, Mode.OVERWRITE);
  }

  @Test
  @Tag("once")
  @Tag("slow")
  void anOverwriteThroughACopyOutlastsAFaultAtAnyStep() throws IOException {
    WriteFaults.check(
        Servers.local(),
        spark,
        writer -> CopiedWritesIT.withoutDriverTasks(writer).sql("use " + ownSchema()),
        "parquet",
        Target.path(spark, folder),
        Mode.OVERWRITE);
  }

  @Test
  @Tag("once")
  void aCancelAtAnyStepLeavesNoStagingTable() throws IOException {
    WriteFaults.checkCancelling(Servers.local(), spark, ownSchema());
  }

  @Test
  @Tag("once")
  @Tag("slow")
  void aTableOutlastsAFaultAtAnyStep() throws IOException {
    WriteFaults.check(
        Servers.local(),
        spark,
        "parquet",
        Target.table(spark, ownSchema() + "."),
        Mode.OVERWRITE_PARTITIONS);
  }

  /** A client that is cut off leaves its staging table or copy, which goes with this schema. */
  private String ownSchema() {
    spark.sql("create schema " + schema);
    return schema;
  }

  @AfterEach
  void dropSchema() {
    spark.sql("drop schema if exists " + schema + " cascade");
  }
}
