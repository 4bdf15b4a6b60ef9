package dev.kindling.files;

import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The endings of file names. */
final class FileNames {
  private static final Pattern ENDING =
      Pattern.compile("\\.(\\w+?)(\\.gz)?$", Pattern.CASE_INSENSITIVE);

  private FileNames() {}

  /** What follows the last dot, or the one before {@code .gz}, in lower case. */
  static String ending(String name) {
    Matcher ending = ENDING.matcher(name);
    return ending.find() ? ending.group(1).toLowerCase(Locale.ROOT) : "";
  }

  static boolean isGzipped(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }
}
