package dev.kindling.files.internal.xlsx;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Excel's spelling, _x0001_, of the characters that XML cannot hold. */
final class XmlText {
  private static final Pattern ESCAPED = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

  private XmlText() {}

  static String escape(String text) {
    return NEEDS_ESCAPE
        .matcher(text)
        .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0)));
  }

  static String unescape(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPED
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }
}
