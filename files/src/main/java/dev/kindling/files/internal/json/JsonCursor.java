package dev.kindling.files.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.kindling.frame.DataType;
import dev.kindling.internal.util.ByteSource;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Steps from row to row of a JSON text: objects in an array, or one after another. */
final class JsonCursor implements Closeable {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(DataType.MAX_DEPTH)
                  .maxStringLength(16 << 20)
                  .build())
          .build();

  interface Step<T> {
    T run() throws IOException;
  }

  final JsonParser parser;
  private boolean inArray;
  private long row;

  JsonCursor(ByteSource bytes, @Nullable Charset charset) throws IOException {
    InputStream in = bytes.open();
    try {
      parser =
          explained(
              () ->
                  charset == null
                      ? FACTORY.createParser(in)
                      : FACTORY.createParser(new InputStreamReader(in, charset)));
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  /** Moves to the start of the next row's object, if there is one. */
  boolean nextRow() throws IOException {
    JsonToken token = parser.nextToken();
    while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      inArray = !inArray;
      token = parser.nextToken();
    }
    row++;
    if (token != null && token != JsonToken.START_OBJECT) {
      throw new IllegalArgumentException(
          place()
              + " is no object. A table is an array of objects, or an object on each line; pandas writes that with orient=\"records\".");
    }
    return token != null;
  }

  String place() {
    return "row " + row;
  }

  /** Runs a step, and turns Jackson's errors into ones that name the line. */
  static <T> T explained(Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (CharConversionException e) {
      throw new IllegalArgumentException("the file is no JSON text: " + e.getMessage(), e);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String problem =
          e.getOriginalMessage()
              .replaceAll("(?s) ?\\([^(]*\\[Source: .*|, from `[^`]*`|: enable `.*", "");
      throw new IllegalArgumentException(
          (at == null ? "" : "line " + at.getLineNr() + ", character " + at.getColumnNr() + ": ")
              + problem
              + (problem.contains("UTF-8")
                  ? ". Save the file as UTF-8, or name its encoding (charset, --charset)."
                  : "."),
          e);
    }
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
