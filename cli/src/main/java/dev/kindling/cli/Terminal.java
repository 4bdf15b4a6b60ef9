package dev.kindling.cli;

/** Whether a person is watching stderr. Java cannot tell, so the launcher script says. */
final class Terminal {
  static final String PROPERTY = "kindling.terminal";
  static final String PROGRESS = "KINDLING_PROGRESS";

  private Terminal() {}

  static boolean isAttached() {
    return Boolean.getBoolean(PROPERTY);
  }

  /** Whether to turn the bar on. Where the variable is set, the client obeys it by itself. */
  static boolean wantsProgressBar() {
    return isAttached() && System.getenv(PROGRESS) == null;
  }
}
