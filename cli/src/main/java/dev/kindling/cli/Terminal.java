package dev.kindling.cli;

/** Whether a person is watching stderr. Java cannot tell, so the launcher script says. */
final class Terminal {
  static final String PROPERTY = "kindling.terminal";

  private Terminal() {}

  static boolean isAttached() {
    return Boolean.getBoolean(PROPERTY);
  }
}
