package dev.kindling.internal.util;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a frame out as a table for a terminal: names, types, a rule, then the rows. */
public final class TablePrinter {
  /** First and last code points of the ranges that terminals draw two cells wide. */
  private static final int[] WIDE = {
    0x1100, 0x115F, 0x231A, 0x231B, 0x23E9, 0x23EC, 0x2614, 0x2615, 0x2648, 0x2653, 0x26A1, 0x26A1,
    0x26BD, 0x26BE, 0x2705, 0x2705, 0x2728, 0x2728, 0x274C, 0x274C, 0x2753, 0x2755, 0x2B50, 0x2B50,
    0x2E80, 0x303E, 0x3041, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE30, 0xFE6F, 0xFF00, 0xFF60,
    0xFFE0, 0xFFE6, 0x1F300, 0x1F64F, 0x1F680, 0x1F6FF, 0x1F7E0, 0x1F7EB, 0x1F900, 0x1FAFF, 0x20000,
        0x3FFFD
  };

  private TablePrinter() {}

  /** The table, with no line break at its end. */
  public static String print(Frame frame, Function<@Nullable Object, String> format) {
    List<StringBuilder> lines =
        Stream.generate(StringBuilder::new).limit(frame.rowCount() + 3L).toList();
    int owed = 0;
    int[] padding = new int[lines.size()];
    for (Column column : frame.columns()) {
      List<String> cells =
          new ArrayList<>(
              List.of(
                  escape(column.name()), escape(ValueText.brief(column.type().toString())), ""));
      column.values().forEach(value -> cells.add(escape(format.apply(value))));
      int width = cells.stream().mapToInt(TablePrinter::width).max().orElseThrow();
      cells.set(2, "-".repeat(width));
      for (int i = 0; i < cells.size(); i++) {
        int spare = width - width(cells.get(i));
        int before = column.type().isNumeric() ? spare : 0;
        lines.get(i).append(" ".repeat(padding[i] + owed + before)).append(cells.get(i));
        padding[i] = spare - before;
      }
      owed = 2;
    }
    return String.join("\n", lines);
  }

  /** The text with every character that would move or restyle a terminal's cursor spelled out. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
      switch (c) {
        case '\n' -> escaped.append("\\n");
        case '\r' -> escaped.append("\\r");
        case '\t' -> escaped.append("\\t");
        default ->
            escaped.append(
                Character.isISOControl(c) || reorders ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return escaped.toString();
  }

  private static int width(String text) {
    return text.codePoints().map(TablePrinter::cells).sum();
  }

  private static int cells(int codePoint) {
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    int found = Arrays.binarySearch(WIDE, codePoint);
    return found >= 0 || (-found - 1) % 2 == 1 ? 2 : 1;
  }
}
