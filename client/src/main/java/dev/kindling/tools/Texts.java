package dev.kindling.tools;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.internal.csv.CsvValues;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.TablePrinter;
import dev.kindling.internal.util.ValueText;
import org.jspecify.annotations.Nullable;

/** The values of a frame as text that depends on neither locale nor time zone. */
public final class Texts {
  private Texts() {}

  /** A value with every digit and every character. */
  public static String exact(@Nullable Object value) {
    return ValueText.exact(value);
  }

  /**
   * A value as JSON. Numbers, booleans, lists, maps and rows keep their kind; all else is a string.
   */
  public static String json(@Nullable Object value) {
    return Json.write(value);
  }

  /** Text with its control characters spelled out, so that it cannot steer a terminal. */
  public static String escape(String text) {
    return TablePrinter.escape(text);
  }

  /** All of a frame in lined-up columns, with exact values. */
  public static String table(Frame frame) {
    return TablePrinter.print(frame, ValueText::exact);
  }

  /**
   * The value of a type that a text spells, as a CSV cell would.
   *
   * @throws IllegalArgumentException if it spells none
   */
  public static Object parse(String text, DataType type) {
    return CsvValues.parse(text, type, '.');
  }
}
