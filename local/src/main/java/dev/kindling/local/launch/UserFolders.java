package dev.kindling.local.launch;

import com.google.common.base.Strings;
import java.nio.file.Path;

/** Kindling's folders in the user's home, by the XDG base directory specification. */
public final class UserFolders {
  private UserFolders() {}

  /** For what can be made again. */
  public static Path cache() {
    return folder("XDG_CACHE_HOME", ".cache");
  }

  /** For what the user would miss. */
  public static Path data() {
    return folder("XDG_DATA_HOME", ".local/share");
  }

  /** For records of what is running. */
  public static Path state() {
    return folder("XDG_STATE_HOME", ".local/state");
  }

  private static Path folder(String variable, String inHome) {
    String configured = Strings.emptyToNull(System.getenv(variable));
    return (configured == null
            ? Path.of(System.getProperty("user.home"), inHome)
            : Path.of(configured))
        .resolve("kindling");
  }
}
