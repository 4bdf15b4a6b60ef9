package dev.kindling.cli;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.tools.Texts;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints results in the forms that are for a terminal or a page, and are no data file's. */
final class TextFormats {
  /** Columns are lined up within a page, so that a result of any size can stream. */
  private static final int PAGE_ROWS = 10_000;

  private static final long PAGE_CHARACTERS = 16 << 20;

  private TextFormats() {}

  static void table(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Iterator<Frame> batches = frames.iterator();
    String gap = "";
    do {
      List<Frame> page = new ArrayList<>(List.of(Frame.builder(schema).build()));
      for (long rows = 0, characters = 0;
          rows < PAGE_ROWS && characters < PAGE_CHARACTERS && batches.hasNext(); ) {
        Frame batch = batches.next();
        page.add(batch);
        rows += batch.rowCount();
        characters += batch.rows().stream().mapToLong(row -> Texts.exact(row).length()).sum();
      }
      out.write(gap + Texts.table(Frame.concat(page)) + "\n");
      gap = "\n";
    } while (batches.hasNext());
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

  static void markdown(Schema schema, Iterable<Frame> frames, Writer out) throws IOException {
    Function<@Nullable Object, String> cell =
        value ->
            value == null
                ? ""
                : Texts.escape(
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
        ? Texts.json(value)
        : Texts.exact(value);
  }
}
