package dev.kindling.cli;

import dev.kindling.Batches;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a result goes, and in what form. */
final class OutputOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table, csv, tsv, json, jsonl, markdown or arrow (default: by the ending of -o, else table).")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes to a file, which appears only once it is whole.")
  @Nullable Path file;

  Format format() {
    return format != null ? format : file == null ? Format.TABLE : Format.forFile(file);
  }

  void write(AtomicFiles.Content content) throws IOException {
    if (file == null) {
      Stdout.write(content);
    } else {
      AtomicFiles.write(file, content);
    }
  }

  void print(Frame frame) throws IOException {
    write(out -> format().print(frame.schema(), List.of(frame), out));
  }

  void print(Table table, OutputStream out) throws IOException {
    try (Batches batches = table.batches()) {
      format().print(batches.schema(), batches, out);
    }
  }
}
