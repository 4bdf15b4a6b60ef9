package dev.kindling.cli;

import dev.kindling.files.DataFiles;
import dev.kindling.files.FileFormat;
import dev.kindling.frame.Frame;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for a local file that cannot be read without help. */
final class CsvOptions {
  enum EmptyRows {
    KEEP,
    SKIP
  }

  @Option(
      names = "--types",
      paramLabel = "DDL",
      description = "The types of some columns of the file, such as \"zip string\".")
  @Nullable String types;

  @Option(
      names = "--file-format",
      paramLabel = "FORMAT",
      description = "csv, json or jsonl, for a text file whose ending does not say.")
  @Nullable FileFormat format;

  @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of an xlsx workbook.")
  @Nullable String sheet;

  @Option(names = "--delimiter", paramLabel = "CHAR", description = "The character between cells.")
  @Nullable Character delimiter;

  @Option(names = "--decimal-mark", paramLabel = "CHAR", description = "A point or a comma.")
  @Nullable Character decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy, mdy or ymd, for dates such as 01/02/2026.")
  @Nullable String dateOrder;

  @Option(
      names = "--empty-rows",
      paramLabel = "keep|skip",
      description = "Whether a row without values is a row of nulls, or padding.")
  @Nullable EmptyRows emptyRows;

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
      description =
          "A text that means null (default: NA, where the file shows that). May be repeated.")
  @Nullable List<String> nulls;

  Frame read(Path file) {
    return reader().load(file);
  }

  DataFiles reader() {
    DataFiles reader = DataFiles.options();
    reader = types == null ? reader : reader.types(types);
    reader = format == null ? reader : reader.format(format);
    reader = sheet == null ? reader : reader.sheet(sheet);
    reader = delimiter == null ? reader : reader.delimiter(delimiter);
    reader = decimalMark == null ? reader : reader.decimalMark(decimalMark);
    reader = dateOrder == null ? reader : reader.dateOrder(dateOrder);
    reader = emptyRows == null ? reader : reader.keepEmptyRows(emptyRows == EmptyRows.KEEP);
    reader = skipLines == null ? reader : reader.skipLines(skipLines);
    reader = charset == null ? reader : reader.charset(charset);
    return nulls == null ? reader : reader.nulls(nulls.toArray(String[]::new));
  }
}
