package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import dev.kindling.files.FileFormat;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The forms in which a result can be printed. Each streams. */
enum Format {
  TABLE,
  CSV,
  /** Tabs between cells, and the quotes of CSV: what pandas, R and spreadsheets take for TSV. */
  TAB,
  /** Tabs between cells, and backslash escapes: a line for each row, for cut and awk. */
  TSV,
  JSON,
  JSONL,
  MARKDOWN,
  /** Arrow's stream format. */
  ARROW,
  /** Arrow's file format. */
  FEATHER,
  PARQUET,
  XLSX;

  /** Prints a result as text. */
  private interface Text {
    void print(Schema schema, Iterable<Frame> frames, Writer out) throws IOException;
  }

  /** Whether several results can follow one another in it. */
  boolean isForPeople() {
    return this == TABLE || this == MARKDOWN;
  }

  void print(Schema schema, Iterable<Frame> frames, OutputStream out) throws IOException {
    switch (this) {
      case TABLE -> print(TextFormats::table, schema, frames, out);
      case MARKDOWN -> print(TextFormats::markdown, schema, frames, out);
      case TSV -> print(TextFormats::tsv, schema, watched(schema, frames), out);
      case CSV -> FileFormat.CSV.write(schema, watched(schema, frames), out);
      case TAB -> FileFormat.TSV.write(schema, watched(schema, frames), out);
      case JSON -> FileFormat.JSON.write(schema, frames, out);
      case JSONL -> FileFormat.JSONL.write(schema, frames, out);
      case ARROW -> FileFormat.ARROW_STREAM.write(schema, frames, out);
      case FEATHER -> FileFormat.ARROW.write(schema, frames, out);
      case PARQUET -> FileFormat.PARQUET.write(schema, frames, out);
      case XLSX -> FileFormat.XLSX.write(schema, frames, out);
    }
  }

  private static Iterable<Frame> watched(Schema schema, Iterable<Frame> frames) {
    return FormulaWatch.over(schema, frames, LoggerFactory.getLogger("dev.kindling")::warn);
  }

  private static void print(Text text, Schema schema, Iterable<Frame> frames, OutputStream out)
      throws IOException {
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    // What has been printed goes out before the wait for the next batch.
    text.print(schema, () -> flushing(frames.iterator(), writer), writer);
    writer.flush();
  }

  private static Iterator<Frame> flushing(Iterator<Frame> frames, Writer writer) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Frame computeNext() {
        try {
          writer.flush();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        return frames.hasNext() ? frames.next() : endOfData();
      }
    };
  }
}
