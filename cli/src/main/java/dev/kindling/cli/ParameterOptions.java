package dev.kindling.cli;

import dev.kindling.frame.DataType;
import dev.kindling.tools.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The values that a query or a function is given, which never become part of its text. */
final class ParameterOptions {
  private static final Pattern FORM = Pattern.compile("(\\w+)(?::([^=]+))?=(.*)", Pattern.DOTALL);

  @Option(
      names = "--param",
      paramLabel = "NAME[:TYPE]=VALUE",
      description =
          "The value of :NAME in SQL, and of NAME in a function. A string unless a type is given.")
  List<String> given = new ArrayList<>();

  Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String parameter : given) {
      Matcher parts = FORM.matcher(parameter);
      if (!parts.matches()) {
        throw new IllegalArgumentException("--param takes NAME=VALUE or NAME:TYPE=VALUE.");
      }
      try {
        values.put(
            parts.group(1),
            Texts.parse(
                parts.group(3),
                DataType.parse(Objects.requireNonNullElse(parts.group(2), "string"))));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("--param " + parts.group(1) + ": " + e.getMessage(), e);
      }
    }
    return values;
  }
}
