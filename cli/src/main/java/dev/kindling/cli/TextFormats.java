package dev.kindling.cli;

import com.google.common.base.CharMatcher;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.TablePrinter;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Frames;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints results as text. All but the table keep every value exactly. */
final class TextFormats {
  /** Columns are lined up within a page, so that a result of any size can stream. */
  private static final int PAGE_ROWS = 10_000;

  private static final long PAGE_BYTES = 16 << 20;
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",\"\r\n");

  private TextFormats() {}

  static void table(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Iterator<Frame> batches = frames.iterator();
    String gap = "";
    do {
      List<Frame> page = new ArrayList<>(List.of(Frame.builder(schema).build()));
      for (long rows = 0, bytes = 0;
          rows < PAGE_ROWS && bytes < PAGE_BYTES && batches.hasNext(); ) {
        Frame batch = batches.next();
        page.add(batch);
        rows += batch.rowCount();
        bytes += Frames.unwrap(batch).byteSize();
      }
      out.write(gap + TablePrinter.print(Frame.concat(page), ValueText::exact) + "\n");
      gap = "\n";
    } while (batches.hasNext());
  }

  /** Null is an empty field, and the empty string is a pair of quotes. */
  static void csv(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Function<@Nullable Object, String> cell =
        value -> {
          String text = value == null ? "" : flat(value);
          return value != null
                  && (text.isEmpty() || text.equals("NA") || NEEDS_QUOTES.matchesAnyOf(text))
              ? '"' + text.replace("\"", "\"\"") + '"'
              : text;
        };
    out.write(line(schema.names(), cell, ",") + "\n");
    rows(frames, out, row -> line(row.values(), cell, ",") + "\n");
  }

  /** Null is \N, and tabs, line breaks and backslashes are escaped, as PostgreSQL's COPY has it. */
  static void tsv(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Function<@Nullable Object, String> cell =
        value ->
            value == null
                ? "\\N"
                : flat(value)
                    .replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r");
    out.write(line(schema.names(), cell, "\t") + "\n");
    rows(frames, out, row -> line(row.values(), cell, "\t") + "\n");
  }

  static void json(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    requireDistinctNames(schema);
    AtomicBoolean any = new AtomicBoolean();
    rows(frames, out, row -> (any.getAndSet(true) ? ",\n" : "[\n") + Json.write(row));
    out.write(any.get() ? "\n]\n" : "[]\n");
  }

  static void jsonLines(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    requireDistinctNames(schema);
    rows(frames, out, row -> Json.write(row) + "\n");
  }

  /** A reader of JSON would keep only one of two members with the same name. */
  private static void requireDistinctNames(Schema schema) {
    schema.names().forEach(schema::indexOf);
  }

  static void markdown(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Function<@Nullable Object, String> cell =
        value ->
            value == null
                ? ""
                : TablePrinter.escape(
                    flat(value)
                        .replaceAll("[\\\\|*`<\\[&~]|\\b_|_\\b", "\\\\$0")
                        .replaceAll("\r?\n", "<br>"));
    out.write("| " + line(schema.names(), cell, " | ") + " |\n");
    out.write(
        schema.fields().stream()
            .map(field -> field.type().isNumeric() ? "--:" : "---")
            .collect(Collectors.joining(" | ", "| ", " |\n")));
    rows(frames, out, row -> "| " + line(row.values(), cell, " | ") + " |\n");
  }

  private static void rows(Iterable<Frame> frames, Writer out, Function<Row, String> text)
      throws IOException {
    for (Frame frame : frames) {
      for (Row row : frame.rows()) {
        out.write(text.apply(row));
      }
    }
  }

  private static String line(
      List<?> values, Function<@Nullable Object, String> cell, String delimiter) {
    return values.stream().map(cell).collect(Collectors.joining(delimiter));
  }

  /** A value as one cell. Nested values are JSON. */
  private static String flat(Object value) {
    return value instanceof List || value instanceof Map || value instanceof Row
        ? Json.write(value)
        : ValueText.exact(value);
  }
}
