package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.tools.Outputs;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The forms in which a result can be printed. Each streams. */
enum Format {
  TABLE(TextFormats::table),
  CSV(TextFormats::csv),
  TSV(TextFormats::tsv),
  JSON(TextFormats::json),
  JSONL(TextFormats::jsonLines),
  MARKDOWN(TextFormats::markdown),
  /** Arrow's stream format. */
  ARROW(null),
  /** Arrow's file format. */
  FEATHER(null);

  /** Prints a result as text. */
  interface Text {
    void print(Schema schema, Iterable<Frame> frames, Writer out) throws IOException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // These are static methods.
  private final @Nullable Text text;

  Format(@Nullable Text text) {
    this.text = text;
  }

  /** Whether several results can follow one another in it. */
  boolean isForPeople() {
    return this == TABLE || this == MARKDOWN;
  }

  void print(Schema schema, Iterable<Frame> frames, OutputStream out) throws IOException {
    if (text == null) {
      (this == FEATHER ? Outputs.arrowFile(schema, frames) : Outputs.arrowStream(schema, frames))
          .writeTo(out);
      return;
    }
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
