package dev.kindling.jdbc.internal;

import java.sql.SQLWarning;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A chain of warnings, which keeps each message once and so stays small. Thread-safe. */
final class Warnings {
  private static final int MOST = 100;

  private final Set<String> messages = new LinkedHashSet<>();

  synchronized void add(String message) {
    if (messages.size() < MOST) {
      messages.add(message);
    }
  }

  synchronized @Nullable SQLWarning first() {
    SQLWarning first = null;
    for (String message : messages) {
      SQLWarning warning = new SQLWarning(message, "01000");
      if (first == null) {
        first = warning;
      } else {
        first.setNextWarning(warning);
      }
    }
    return first;
  }

  synchronized void clear() {
    messages.clear();
  }
}
