package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Row;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;

/** Iceberg replaces a partition only among the files of the table's current partitioning. */
final class IcebergPartitions {
  private IcebergPartitions() {}

  /** Refuses a table with files from before its partitioning changed, whose rows would stay. */
  static void requireOneLayout(WriteRun run, String table, int fields) {
    if (table.matches("(?s).*\\.`branch_[^`]*`")) {
      // The metadata tables describe the main branch alone.
      return;
    }
    List<Row> layouts =
        run.session
            .commands()
            .ask(
                "SELECT DISTINCT partition_spec_id id, size(partition_summaries) fields FROM %s.manifests WHERE added_data_files_count + existing_data_files_count > 0"
                    .formatted(table))
            .rows();
    DataType everUsed =
        run.session
            .describe(SqlRelation.table(table + ".files").plan())
            .schema()
            .field("partition")
            .type();
    boolean lostAField = ((DataType.Struct) everUsed).schema().size() > fields;
    for (Row layout : layouts) {
      if (layouts.size() > 1
          || layout.getLong("fields") < fields
          || (lostAField && layout.getLong("id") == 0)) {
        throw new IllegalArgumentException(
            "%s has files from before its partitioning changed, and their rows would not be replaced.\n  Rewrite it first, as with spark.table(name).write().overwrite().table(name)."
                .formatted(run.target()));
      }
    }
  }
}
