package dev.kindling.internal.lowering;

import java.util.regex.Pattern;

/** The names of the columns that users never see. */
public final class HiddenColumns {
  static final String PREFIX = "__kindling_";

  private static final String QUOTED = "`" + PREFIX + "\\w+`";
  private static final Pattern LISTED =
      Pattern.compile(", " + QUOTED + "(?=[,\\]])|(?<=\\[)(" + QUOTED + "(, )?)+");

  private HiddenColumns() {}

  /** A name for a column that a verb makes and drops again. */
  public static String temporary(String purpose) {
    return PREFIX + purpose;
  }

  /** The server's message without the hidden columns in its lists of suggestions. */
  public static String leftOutOf(String message) {
    return LISTED.matcher(message).replaceAll("");
  }
}
