package dev.kindling.cli;

import dev.kindling.frame.Frame;
import dev.kindling.tools.Outputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a result goes, and in what form. */
final class OutputOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table, csv, tab, tsv, json, jsonl, markdown, parquet, xlsx, arrow or feather (default: by the ending of -o, else table).")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes to a file, which appears only once it is whole.")
  @Nullable Path file;

  /** Refuses a file that cannot be written, before any work is done for it. */
  void check() {
    Format unused = format();
  }

  Format format() {
    return file != null
        ? OutputFile.of(file, format).format()
        : Objects.requireNonNullElse(format, Format.TABLE);
  }

  void write(Outputs.Content content) throws IOException {
    if (file == null) {
      Stdout.write(content);
    } else {
      OutputFile.of(file, format).write(content);
    }
  }

  void print(Frame frame) throws IOException {
    write(out -> format().print(frame.schema(), List.of(frame), out));
  }
}
