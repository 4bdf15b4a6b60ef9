package dev.kindling.tools;

import dev.kindling.internal.transport.Version;

/** This release of Kindling. */
public final class Release {
  private Release() {}

  /** Its version, such as {@code 0.1.0}. */
  public static String version() {
    return Version.current();
  }
}
