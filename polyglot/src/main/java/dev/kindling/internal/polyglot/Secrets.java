package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Masks the text that was passed with {@code with} in what a worker says. Nothing tells which text
 * is secret, so all of it is masked, but for short words under harmless names.
 */
final class Secrets {
  private static final int SHORTEST = 8;
  private static final Pattern TELLING_NAME =
      Pattern.compile("(?i)key|token|secret|pass|pwd|pin|auth|cred");

  /** The longest first, so that no part of a secret is left when another lies inside it. */
  private final SortedMap<String, String> masks =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  Secrets(Map<String, Value> values) {
    values.forEach(
        (name, value) -> {
          int shortest = TELLING_NAME.matcher(name).find() ? 3 : SHORTEST;
          value.texts().stream()
              .flatMap(Secrets::spellings)
              .filter(text -> text.length() >= shortest)
              .forEach(text -> masks.put(text, "<" + name + ">"));
        });
  }

  /** Output is read by the line, and is often quoted or part of a URL. */
  private static Stream<String> spellings(String text) {
    return Stream.concat(Stream.of(text), text.lines().map(String::strip))
        .flatMap(
            plain -> {
              String escaped = plain.replace("\\", "\\\\");
              String encoded = URLEncoder.encode(plain, UTF_8);
              return Stream.of(
                  plain,
                  escaped,
                  escaped.replace("\"", "\\\""),
                  escaped.replace("'", "\\'"),
                  encoded,
                  encoded.replace("+", "%20"),
                  encoded.replace("+", "%20").replace("%2F", "/"));
            });
  }

  String mask(String text) {
    String masked = text;
    for (Map.Entry<String, String> secret : masks.entrySet()) {
      masked = masked.replace(secret.getKey(), secret.getValue());
    }
    return masked;
  }
}
