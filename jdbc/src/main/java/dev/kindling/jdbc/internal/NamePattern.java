package dev.kindling.jdbc.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the patterns of {@link DatabaseMetaData}. As Spark does, it ignores case. */
final class NamePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] parts;

  /** Null matches every name. A backslash makes the next character stand for itself. */
  NamePattern(@Nullable String pattern) {
    int[] given = folded(pattern == null ? "%" : pattern);
    IntStream.Builder read = IntStream.builder();
    for (int i = 0; i < given.length; i++) {
      switch (given[i]) {
        case '\\' -> read.add(i + 1 < given.length ? given[++i] : '\\');
        case '%' -> read.add(ANY_RUN);
        case '_' -> read.add(ANY_ONE);
        default -> read.add(given[i]);
      }
    }
    parts = read.build().toArray();
  }

  /** Only the latest % is ever tried again, so no pattern takes long. */
  boolean matches(String name) {
    int[] text = folded(name);
    int part = 0;
    int lastRun = -1;
    int resume = 0;
    for (int at = 0; at < text.length; ) {
      if (part < parts.length && parts[part] == ANY_RUN) {
        lastRun = part++;
        resume = at;
      } else if (part < parts.length && (parts[part] == ANY_ONE || parts[part] == text[at])) {
        part++;
        at++;
      } else if (lastRun >= 0) {
        part = lastRun + 1;
        at = ++resume;
      } else {
        return false;
      }
    }
    return Arrays.stream(parts, part, parts.length).allMatch(rest -> rest == ANY_RUN);
  }

  private static int[] folded(String text) {
    return text.codePoints().map(Character::toLowerCase).toArray();
  }
}
