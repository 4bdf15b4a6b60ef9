package dev.kindling.cli;

import dev.kindling.Table;
import dev.kindling.TableWriter;
import picocli.CommandLine.Option;

/** The options that say what becomes of a table that exists. */
final class SaveOptions {
  @Option(names = "--append", description = "Adds to the table if it exists.")
  boolean append;

  @Option(names = "--overwrite", description = "Replaces the table if it exists.")
  boolean overwrite;

  void check(ConnectionOptions connection) {
    if (append && overwrite) {
      throw new IllegalArgumentException("choose one of --append and --overwrite.");
    }
    connection.requireLastingServer();
  }

  void save(Table rows, String name) {
    TableWriter writer = rows.write();
    (append ? writer.append() : overwrite ? writer.overwrite() : writer).table(name);
  }
}
