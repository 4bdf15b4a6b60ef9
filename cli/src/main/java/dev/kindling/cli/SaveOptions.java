package dev.kindling.cli;

import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.WriteResult;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options that say how a table is written, and what becomes of one that exists. */
final class SaveOptions {
  @Option(names = "--append", description = "Adds to the table if it exists.")
  boolean append;

  @Option(names = "--overwrite", description = "Replaces the table's rows if it exists.")
  boolean overwrite;

  @Option(
      names = "--overwrite-partitions",
      description = "Replaces only the partitions that the rows belong to.")
  boolean overwritePartitions;

  @Option(
      names = "--upsert",
      split = ",",
      paramLabel = "KEY",
      description = "Updates the rows with the same keys, and inserts the others (Delta, Iceberg).")
  @Nullable List<String> upsert;

  @Option(
      names = "--partition-by",
      split = ",",
      paramLabel = "COLUMN",
      description = "Partitions a new table.")
  @Nullable List<String> partitionBy;

  @Option(
      names = "--table-format",
      paramLabel = "FORMAT",
      description = "The format of a new table, such as delta (default: the server's).")
  @Nullable String format;

  private long modes() {
    return Stream.of(append, overwrite, overwritePartitions, upsert != null)
        .filter(given -> given)
        .count();
  }

  boolean isGiven() {
    return modes() > 0 || partitionBy != null || format != null;
  }

  /** Whether the rows must fit the columns of a table that exists. */
  boolean keepsColumns() {
    return modes() > 0 && !overwrite;
  }

  void check(ConnectionOptions connection) {
    if (modes() > 1) {
      throw new IllegalArgumentException(
          "choose one of --append, --overwrite, --overwrite-partitions and --upsert.");
    }
    connection.prepareToSave(format);
  }

  /** {@code known} is the number of rows, for a server that does not tell. */
  WriteResult save(Table rows, String name, OptionalLong known) {
    TableWriter writer = rows.write();
    writer = append ? writer.append() : writer;
    writer = overwrite ? writer.overwrite() : writer;
    writer = overwritePartitions ? writer.overwritePartitions() : writer;
    writer = upsert == null ? writer : writer.upsert(upsert.toArray(String[]::new));
    writer = partitionBy == null ? writer : writer.partitionBy(partitionBy.toArray(String[]::new));
    writer = format == null ? writer : writer.format(format);
    WriteResult result = writer.table(name);
    OptionalLong told = result.rows();
    OptionalLong count = told.isPresent() ? told : known;
    LoggerFactory.getLogger("dev.kindling")
        .info(
            "Wrote {} rows to {}: {}",
            count.isPresent() ? count.getAsLong() : "the",
            name,
            rows.schema());
    return result;
  }
}
