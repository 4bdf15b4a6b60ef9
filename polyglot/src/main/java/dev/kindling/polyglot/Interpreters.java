package dev.kindling.polyglot;

import dev.kindling.internal.polyglot.Language;
import dev.kindling.internal.polyglot.Survey;

/**
 * Tells which R and Python the functions would use. Either may be called inside a Java function.
 */
public final class Interpreters {
  private Interpreters() {}

  /** The version, platform and path of this machine's default R, or why there is none. */
  public static String describeR() throws InterruptedException {
    return Survey.describe(Language.R);
  }

  /** As {@link #describeR}, with the versions of pandas and pyarrow. */
  public static String describePython() throws InterruptedException {
    return Survey.describe(Language.PYTHON);
  }
}
