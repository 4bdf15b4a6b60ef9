package dev.kindling.internal.polyglot;

import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the packages and files that R source names. */
final class RSyntax {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#[^\\n]*+|\\b[rR]([\"'])(-*+)[(\\[{](?<raw>.*?)[)\\]}]\\2\\1"
              + "|\"(?<two>(?:[^\"\\\\]++|\\\\.)*+)\"|'(?<one>(?:[^'\\\\]++|\\\\.)*+)'|`[^`]*+`",
          Pattern.DOTALL);
  private static final String NAME = "([A-Za-z][A-Za-z0-9.]*+)";
  private static final Pattern QUALIFIED = Pattern.compile("(?<![\\w.])" + NAME + "\\s*+::");
  private static final Pattern LOADED =
      Pattern.compile(
          "(?<![\\w.])(library|require|requireNamespace|loadNamespace)\\s*+\\(\\s*+(?:package\\s*+=\\s*+)?(\"?)"
              + NAME
              + "\"?\\s*+(?=[,)])([^()]*+)");
  private static final Pattern JOINED =
      Pattern.compile("(?:file\\.path|here)\\(((?:\\s*+\"[^\"]*+\"\\s*+,?)++)\\)");

  private RSyntax() {}

  static SourceFacts scan(String source) {
    Set<String> texts = new TreeSet<>();
    // Only a literal that may be a name or a path stays in the code, so that no other passes for a
    // call.
    String code =
        TOKEN
            .matcher(source)
            .replaceAll(
                token -> {
                  String text =
                      Stream.of(3, 4, 5)
                          .map(token::group)
                          .filter(Objects::nonNull)
                          .findFirst()
                          .orElse(null);
                  if (text == null) {
                    return " ";
                  }
                  texts.add(text);
                  return text.matches("[\\w./ -]*") ? '"' + text + '"' : "\"\"";
                });
    JOINED
        .matcher(code)
        .results()
        .forEach(
            call ->
                texts.add(
                    call.group(1).strip().replaceAll("\"\\s*,\\s*\"", "/").replace("\"", "")));
    Set<String> needed = new TreeSet<>();
    Set<String> optional = new TreeSet<>();
    QUALIFIED.matcher(code).results().forEach(use -> needed.add(use.group(1)));
    for (Matcher call = LOADED.matcher(code); call.find(); ) {
      boolean isVariable =
          call.group(1).endsWith("Namespace") || call.group(4).contains("character.only");
      if (!isVariable || !call.group(2).isEmpty()) {
        (call.group(1).startsWith("require") ? optional : needed).add(call.group(3));
      }
    }
    needed.removeAll(optional);
    return new SourceFacts(needed, optional, texts);
  }
}
