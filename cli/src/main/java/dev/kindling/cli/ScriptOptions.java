package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.polyglot.ScriptFunction;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code kindling apply} that give a function in R or Python. */
final class ScriptOptions {
  private static final Pattern FILE = Pattern.compile("(.+\\.([Rr]|py))(?::([\\w.]+))?");
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,14})(\\.\\d{1,15})?([eE][-+]?\\d{1,2})?");

  @Option(names = "--r", paramLabel = "CODE", description = "A function in R.")
  @Nullable String r;

  @Option(names = "--python", paramLabel = "CODE", description = "A function in Python.")
  @Nullable String python;

  @Option(
      names = "--interpreter",
      paramLabel = "CMD",
      description = "The Rscript or Python of the executors (default: the one on their PATH).")
  @Nullable String interpreter;

  /** Whether these options, with {@code --fn}, give R or Python and not Java. */
  boolean isChosen(@Nullable String function) {
    if (Stream.of(function, r, python).filter(Objects::nonNull).count() != 1) {
      throw new IllegalArgumentException("give one of --fn, --r and --python.");
    }
    boolean chosen =
        function == null || (FILE.matcher(function).matches() && !function.contains("->"));
    if (!chosen && interpreter != null) {
      throw new IllegalArgumentException("--interpreter is for a function in R or Python.");
    }
    return chosen;
  }

  /** The function, with each parameter but those that only the query uses. */
  FrameFunction load(@Nullable String function, ParameterOptions parameters, @Nullable String sql)
      throws IOException {
    Matcher file = FILE.matcher(Objects.requireNonNullElse(function, ""));
    Path path = file.matches() ? Path.of(file.group(1)) : null;
    String source =
        path != null
            ? new String(Files.readAllBytes(path), UTF_8)
            : Objects.requireNonNull(r != null ? r : python);
    String name = path == null ? "" : Objects.requireNonNullElse(file.group(3), "");
    Map<String, Object> values = values(parameters);
    values
        .keySet()
        .removeIf(
            key ->
                sql != null
                    && FunctionParameters.mentions(sql, ":" + key)
                    && !FunctionParameters.mentions(source, key));
    ScriptFunction made;
    if (path == null) {
      made = r != null ? RFunction.of(source) : PythonFunction.of(source);
    } else {
      made =
          file.group(2).equals("py") ? PythonFunction.file(path, name) : RFunction.file(path, name);
    }
    for (Map.Entry<String, Object> value : values.entrySet()) {
      made = made.with(value.getKey(), value.getValue());
    }
    return interpreter == null ? made : made.interpreter(interpreter);
  }

  /**
   * A number or a flag needs no type here. R would compare numbers with text as text, and Python
   * takes "false" for true.
   */
  private static Map<String, Object> values(ParameterOptions parameters) {
    Map<String, Object> values = parameters.values();
    values.replaceAll(
        (name, value) -> {
          if (!(value instanceof String text) || !parameters.given.contains(name + "=" + text)) {
            return value;
          }
          if (text.matches("(?i)true|false")) {
            return Boolean.valueOf(text);
          }
          if (!NUMBER.matcher(text).matches()) {
            return value;
          }
          return text.matches("-?\\d+")
              ? (Object) Long.valueOf(text)
              : (Object) Double.valueOf(text);
        });
    return values;
  }
}
