package dev.kindling.internal.csv;

import dev.kindling.frame.DataType.Simple;
import java.util.regex.Pattern;

/** Whether the cells of a column are numbers, when read with one decimal mark. */
final class NumberReading {
  /** Two whole numbers with a comma between them, as in a list. */
  private static final Pattern PAIR = Pattern.compile("[1-9]\\d*,[1-9]\\d*");

  /** Such as 12E3, which is a code unless its column also has fractions. */
  private static final Pattern BARE_EXPONENT = Pattern.compile("\\d+[eE]\\d+");

  private final char mark;
  boolean allNumbers = true;
  boolean longs = true;
  private boolean doubles = true;

  /** Whether every comma could also separate the items of a list. */
  boolean couldBeLists = true;

  private boolean hasBareExponent;
  private boolean hasZeroFraction;
  private boolean hasOneDigitFraction;
  private boolean hasLongFraction;

  NumberReading(char mark) {
    this.mark = mark;
  }

  void see(String text) {
    if (!allNumbers) {
      return;
    }
    String number = CsvValues.number(text, mark);
    allNumbers = number != null;
    boolean isValue = number != null && !CsvValues.isCode(text);
    longs = longs && isValue && number != null && CsvValues.fits(number, Simple.LONG);
    doubles = doubles && isValue && number != null && CsvValues.fits(number, Simple.DOUBLE);
    int at = allNumbers ? text.indexOf(mark) : -1;
    if (at >= 0) {
      boolean oneDigit = at == text.length() - 2;
      hasZeroFraction |= oneDigit && text.endsWith("0");
      hasOneDigitFraction |= oneDigit && !text.endsWith("0");
      hasLongFraction |= !oneDigit;
      couldBeLists = couldBeLists && PAIR.matcher(text).matches();
    } else if (doubles && !longs && (text.contains("e") || text.contains("E"))) {
      hasBareExponent |= BARE_EXPONENT.matcher(text).matches();
    }
  }

  /** Whether a type of number keeps every value. */
  boolean fits() {
    boolean hasFraction = hasZeroFraction || hasOneDigitFraction || hasLongFraction;
    return longs || (doubles && (hasFraction || !hasBareExponent));
  }

  /**
   * Whether whole numbers end in .0, as programs print doubles. A spreadsheet does that only in a
   * column that it shows with one decimal throughout.
   */
  boolean looksPrinted() {
    return doubles && hasZeroFraction && (hasLongFraction || !hasOneDigitFraction);
  }
}
