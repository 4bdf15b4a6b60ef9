package dev.kindling.cli;

import dev.kindling.Csv;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for a CSV file that cannot be read without help. */
final class CsvOptions {
  @Option(
      names = "--types",
      paramLabel = "DDL",
      description = "The types of some columns of the file, such as \"zip string\".")
  @Nullable String types;

  @Option(names = "--delimiter", paramLabel = "CHAR", description = "The character between cells.")
  @Nullable Character delimiter;

  @Option(names = "--decimal-mark", paramLabel = "CHAR", description = "A point or a comma.")
  @Nullable Character decimalMark;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "How many lines come before the header.")
  @Nullable Integer skipLines;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The file's encoding (default: UTF-8).")
  @Nullable Charset charset;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that means null (default: NA). May be repeated.")
  @Nullable List<String> nulls;

  Frame read(Path file) {
    return read(file, Schema.of());
  }

  /** Reads a file whose rows are for a table with these columns. */
  Frame read(Path file, Schema table) {
    Csv csv = Csv.options().typesLike(table);
    csv = types == null ? csv : csv.types(types);
    csv = delimiter == null ? csv : csv.delimiter(delimiter);
    csv = decimalMark == null ? csv : csv.decimalMark(decimalMark);
    csv = skipLines == null ? csv : csv.skipLines(skipLines);
    csv = charset == null ? csv : csv.charset(charset);
    csv = nulls == null ? csv : csv.nulls(nulls.toArray(String[]::new));
    return csv.load(file);
  }
}
