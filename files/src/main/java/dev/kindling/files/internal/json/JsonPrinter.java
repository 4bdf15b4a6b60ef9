package dev.kindling.files.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** Writes an object for each row: as one array, or as JSON Lines. */
public final class JsonPrinter {
  private JsonPrinter() {}

  public static void print(
      Schema schema, Iterable<Frame> frames, boolean lines, OutputStream stream)
      throws IOException {
    // A reader of JSON would keep only one of two members with the same name.
    schema.names().forEach(schema::indexOf);
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    boolean any = false;
    for (Frame frame : frames) {
      for (Row row : frame.rows()) {
        if (!lines) {
          out.write(any ? ",\n" : "[\n");
        }
        out.write(Json.write(row));
        if (lines) {
          out.write('\n');
        }
        any = true;
      }
      out.flush();
    }
    if (!lines) {
      out.write(any ? "\n]\n" : "[]\n");
    }
    out.flush();
  }
}
