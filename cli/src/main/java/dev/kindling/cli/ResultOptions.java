package dev.kindling.cli;

import dev.kindling.Export;
import dev.kindling.Table;
import dev.kindling.frame.Schema;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that send a computed table to the screen, to a file or to a table. */
final class ResultOptions {
  @Option(
      names = "--save-as",
      paramLabel = "TABLE",
      description = "Writes the result to a table, and prints nothing.")
  @Nullable String saveAs;

  @Mixin SaveOptions save = new SaveOptions();
  @Mixin ExportOptions export = new ExportOptions();

  void check(ConnectionOptions connection) {
    OutputOptions output = export.output;
    if (saveAs != null) {
      if (output.file != null || output.format != null || export.spool != null) {
        throw new IllegalArgumentException(
            "--save-as prints nothing, so it takes neither -o nor --format nor --spool.");
      }
      save.check(connection);
    } else if (save.isGiven()) {
      throw new IllegalArgumentException(
          "--append, --overwrite, --upsert and the other options of a table need --save-as TABLE.");
    }
    output.check();
  }

  /** The schema that {@code --columns} gives, if it is given. */
  static @Nullable Schema declared(@Nullable String columns) {
    try {
      return columns == null ? null : Schema.parse(columns);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--columns is not Spark DDL such as \"id long, x double\": " + e.getMessage(), e);
    }
  }

  void deliver(Table result) throws IOException {
    deliver(result, counters -> {});
  }

  /** Once the result is out, the listener may ask for the query's counters. */
  void deliver(Table result, Consumer<Supplier<Map<String, Long>>> listener) throws IOException {
    if (saveAs != null) {
      listener.accept(save.save(result, saveAs, OptionalLong.empty())::counters);
      return;
    }
    try (Export rows = export.open(result)) {
      export.write(out -> export.print(rows, out));
      listener.accept(rows::counters);
    }
  }
}
