package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Masks the text that was passed with {@code with} in what a worker says. Nothing tells which text
 * is secret, so all of it is masked, but for short words under harmless names.
 */
final class Secrets {
  private static final Pattern TELLING_NAME =
      Pattern.compile("(?i)key|token|secret|pass|pwd|(^|_)pin$|auth|cred");

  /** A long text is masked by its pieces of this length, since what prints it may cut it short. */
  private static final int PIECE = 16;

  private static final int LONGEST = 8192;

  /** For each length, the pieces of that length with the names of their values. */
  private final Map<Integer, Map<String, String>> pieces = new TreeMap<>();

  Secrets(Map<String, Value> values) {
    values.forEach(
        (name, value) ->
            value.texts().stream()
                .flatMap(Secrets::spellings)
                .distinct()
                .forEach(text -> add(text, name)));
  }

  static boolean isTelling(String name) {
    return TELLING_NAME.matcher(name).find();
  }

  static boolean mayBe(String text, boolean underTellingName) {
    return text.length() >= (underTellingName ? 3 : 8);
  }

  private void add(String text, String name) {
    int length = Math.min(PIECE, text.length());
    for (int from = 0; from + length <= Math.min(LONGEST, text.length()); from++) {
      pieces
          .computeIfAbsent(length, unused -> new HashMap<>())
          .put(text.substring(from, from + length), name);
    }
  }

  /** Output is read by the line, and is often quoted, escaped or part of a URL. */
  private static Stream<String> spellings(String text) {
    return Stream.concat(
            Stream.of(text),
            text.lines()
                .map(String::strip)
                .filter(line -> mayBe(line, false) || line.equals(text.strip()))
                .filter(line -> mayBe(line, true)))
        .flatMap(
            plain -> {
              String escaped = plain.replace("\\", "\\\\");
              String quoted = escaped.replace("\"", "\\\"");
              String encoded = URLEncoder.encode(plain, UTF_8);
              String spaced = encoded.replace("+", "%20");
              return Stream.of(
                  plain,
                  escaped,
                  quoted,
                  escaped.replace("'", "\\'"),
                  inAscii(quoted, "\\u%04x"),
                  inAscii(new String(escaped.getBytes(UTF_8), ISO_8859_1), "\\x%02x"),
                  encoded,
                  spaced,
                  spaced.replace("%2F", "/"));
            });
  }

  private static String inAscii(String text, String escape) {
    return text.chars()
        .mapToObj(unit -> unit < 128 ? Character.toString(unit) : escape.formatted(unit))
        .collect(Collectors.joining());
  }

  String mask(String text) {
    if (pieces.isEmpty()) {
      return text;
    }
    String[] owners = new String[text.length()];
    pieces.forEach(
        (length, known) -> {
          for (int from = 0; from + length <= text.length(); from++) {
            String owner = known.get(text.substring(from, from + length));
            if (owner != null) {
              Arrays.fill(owners, from, from + length, owner);
            }
          }
        });
    StringBuilder masked = new StringBuilder();
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] == null) {
        masked.append(text.charAt(i));
      } else if (i == 0 || !owners[i].equals(owners[i - 1])) {
        masked.append('<').append(owners[i]).append('>');
      }
    }
    return masked.toString();
  }
}
