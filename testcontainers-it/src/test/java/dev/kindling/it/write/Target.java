package dev.kindling.it.write;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.WriteResult;
import dev.kindling.frame.Schema;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new table or path, written and read in the same way. */
record Target(Spark reader, String name, boolean isTable) implements AutoCloseable {
  static Target table(Spark reader, String prefix) {
    return new Target(reader, prefix + SparkTest.freshName(), true);
  }

  static Target path(Spark reader, Path folder) {
    return new Target(reader, folder.resolve(SparkTest.freshName()).toString(), false);
  }

  WriteResult write(TableWriter writer) {
    return isTable ? writer.table(name) : writer.save(name);
  }

  boolean exists() {
    return isTable ? reader.catalog().tableExists(name) : Files.exists(Path.of(name));
  }

  /** Files of text have no types, so they are read with the schema. */
  Table read(String format, Schema schema) {
    if (isTable) {
      // Spark keeps each session's list of a table's files, and another may have written.
      reader.sql("refresh table " + name);
      return reader.table(name);
    }
    boolean isText = format.equals("csv") || format.equals("json");
    return (isText ? reader.read().schema(schema.toString()) : reader.read()).load(format, name);
  }

  @Override
  public void close() {
    if (isTable) {
      reader.sql("drop table if exists " + name);
    }
  }
}
