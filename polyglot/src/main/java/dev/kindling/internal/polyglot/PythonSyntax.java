package dev.kindling.internal.polyglot;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the modules and files that Python source names. Modules keep their dots, leading ones too.
 */
final class PythonSyntax {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#[^\\n]*+|\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"|'''(?:[^'\\\\]++|\\\\.|'(?!''))*+'''"
              + "|\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|'((?:[^'\\\\\\n]++|\\\\.)*+)'",
          Pattern.DOTALL);
  private static final Pattern IMPORT =
      Pattern.compile("(?:^|[;:])\\s*+(?:from\\s*+([\\w.]++)\\s*+)?import\\b([^;]++)");
  private static final Pattern BY_CALL =
      Pattern.compile("(?:import_module|__import__)\\(\\s*+\"([\\w.]++)\"");
  private static final Pattern JOINED =
      Pattern.compile("\"[^\"\\n]++\"(?:\\)?\\s*+[,/]\\s*+\"[^\"\\n]++\"){1,4}+");
  private static final Pattern CONDITION = Pattern.compile("(try|except|if|elif|else)\\b.*");

  private record Block(int indent, boolean conditional) {}

  private PythonSyntax() {}

  static SourceFacts scan(String source) {
    Set<String> texts = new TreeSet<>();
    String code =
        TOKEN
            .matcher(source.replace("\r\n", "\n"))
            .replaceAll(
                token -> {
                  String text = token.group(1) != null ? token.group(1) : token.group(2);
                  if (text == null) {
                    return "";
                  }
                  texts.add(text);
                  return text.matches("[\\w./-]*") ? '"' + text + '"' : "\"\"";
                })
            .replace("\\\n", " ");
    JOINED
        .matcher(code)
        .results()
        .forEach(
            path ->
                texts.add(path.group().replaceAll("\"\\)?\\s*[,/]\\s*\"", "/").replace("\"", "")));
    code =
        Pattern.compile("import\\s*+\\([^)]*+\\)")
            .matcher(code)
            .replaceAll(names -> names.group().replaceAll("[^\\w,]", " "));
    Set<String> needed = new TreeSet<>();
    Set<String> optional = new TreeSet<>();
    BY_CALL.matcher(code).results().forEach(call -> optional.add(call.group(1)));
    Deque<Block> blocks = new ArrayDeque<>();
    for (String line : code.lines().filter(line -> !line.isBlank()).toList()) {
      int indent = line.length() - line.stripLeading().length();
      while (!blocks.isEmpty() && blocks.element().indent() >= indent) {
        blocks.pop();
      }
      blocks.push(new Block(indent, CONDITION.matcher(line.strip()).matches()));
      Set<String> found = blocks.stream().anyMatch(Block::conditional) ? optional : needed;
      IMPORT
          .matcher(line)
          .results()
          .forEach(statement -> found.addAll(modules(statement.group(1), statement.group(2))));
    }
    return new SourceFacts(needed, optional, texts);
  }

  /** What is imported from a package may be a module of it. */
  private static List<String> modules(@Nullable String from, String names) {
    String prefix = from == null ? "" : from.endsWith(".") ? from : from + ".";
    return Pattern.compile(",")
        .splitAsStream(names)
        .map(name -> prefix + name.strip().replaceFirst("\\s.*", ""))
        .toList();
  }
}
