package dev.kindling.cli;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where a command's rows come from. */
final class InputOptions {
  @Option(names = "--table", paramLabel = "NAME", description = "Takes the rows of a table.")
  @Nullable String table;

  @Option(names = "--sql", paramLabel = "QUERY", description = "Takes the rows of a query.")
  @Nullable String sql;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "Takes the rows of a file on this machine, such as a CSV or Parquet file.")
  @Nullable Path file;

  @Mixin PinSource pin = new PinSource();
  @Mixin CsvOptions files = new CsvOptions();

  void check() {
    if (Stream.of(table, sql, file, pin.name).filter(Objects::nonNull).count() != 1) {
      throw new IllegalArgumentException("give one of --table, --sql, --file and --pin.");
    }
  }

  /** The rows of a file or a pin, which need no server; null for a table or a query. */
  @Nullable Frame readLocal() throws IOException {
    Frame pinned = pin.read();
    return file != null ? files.read(file) : pinned;
  }

  /** The rows as a table. {@code local} is what {@link #readLocal} gave. */
  Table open(Spark spark, @Nullable Frame local, Map<String, Object> parameters) {
    if (local != null) {
      return spark.copyTo(local);
    }
    return sql != null ? spark.sql(sql, parameters) : spark.table(Objects.requireNonNull(table));
  }
}
