package dev.kindling.internal.write;

import com.google.common.base.Throwables;
import dev.kindling.internal.wire.SqlFragments;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL that fails a write at a value which must not be stored. The check is part of the write's own
 * plan, so it sees the very values that are written, and costs no second pass.
 */
final class Refusals {
  private static final String OPEN = "<kindling-refusal>";
  private static final String CLOSE = "</kindling-refusal>";
  private static final Pattern MESSAGE = Pattern.compile(OPEN + "(.*?)" + CLOSE, Pattern.DOTALL);

  private Refusals() {}

  /** SQL that fails with a message: the text before, the value, and the text after. */
  static String raise(String before, String value, String after) {
    return "raise_error(concat(%s, %s, %s))"
        .formatted(
            SqlFragments.string(OPEN + before),
            SqlFragments.brief(value),
            SqlFragments.string(after + CLOSE));
  }

  /** {@code result}, unless the condition is true. */
  static String unless(String condition, String refusal, String result) {
    return "IF(%s, %s, %s)".formatted(condition, refusal, result);
  }

  static boolean areIn(String sql) {
    return sql.contains("raise_error(");
  }

  /** The message of the refusal behind a server's error. */
  static Optional<String> behind(Throwable error) {
    for (Throwable cause : Throwables.getCausalChain(error)) {
      Matcher message = MESSAGE.matcher(Objects.toString(cause.getMessage(), ""));
      if (message.find()) {
        return Optional.of(message.group(1));
      }
    }
    return Optional.empty();
  }
}
