package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.task.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an interpreter says of its platform and packages. It runs none of the user's code.
 *
 * <p>Each line has a kind and fields, with tabs between. Every answer has {@code platform}: a
 * description, what compiled code depends on, and the version. The question {@code inventory} adds
 * {@code has}: a name and a version. {@code locate} adds, each with the wanted package first,
 * {@code package} (a name and whether it is pure, compiled or too new), {@code file} (where it is
 * and where it goes) and {@code absent}. {@code load} adds {@code broken}: a name and the error. A
 * survey that could not be made is one line, {@code refused}, with the problem and the fix.
 */
public final class Survey {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final String PREFIX = "kindling\t";

  private final String text;

  Survey(String text) {
    this.text = text;
  }

  /** Asks an interpreter on this machine. {@code place} is the question's file or folder. */
  static Survey ask(
      Language language, List<String> command, String question, String place, List<String> names)
      throws IOException, InterruptedException {
    try {
      List<String> interpreter = ChildProcess.locate(language, command, Machine.name());
      String output =
          run(
              language,
              interpreter,
              Stream.concat(Stream.of(question, place), names.stream()).toList());
      Survey survey =
          new Survey(
              output
                  .lines()
                  .filter(line -> line.startsWith(PREFIX))
                  .map(line -> line.substring(PREFIX.length()))
                  .collect(Collectors.joining("\n", "command\t" + interpreter.get(0) + "\n", "")));
      if (survey.lines("end").isEmpty()) {
        List<String> said =
            output.lines().filter(line -> !line.isBlank() && !line.startsWith(PREFIX)).toList();
        throw Refusal.ofQuery(
            "`"
                + String.join(" ", interpreter)
                + "` failed as "
                + language.title
                + " on "
                + Machine.name(),
            "It said: "
                + (said.isEmpty()
                    ? "nothing"
                    : String.join(" ", said.subList(Math.max(0, said.size() - 6), said.size()))));
      }
      return survey;
    } catch (Refusal e) {
      return new Survey("refused\t" + e.getMessage() + "\t" + e.fix().replace('\t', ' '));
    }
  }

  private static String run(Language language, List<String> interpreter, List<String> arguments)
      throws IOException, InterruptedException {
    Path folder = ChildProcess.newFolder();
    try (ChildProcess process =
        ChildProcess.start(
            language, interpreter, folder, List.of(language.survey), arguments, Map.of())) {
      ByteArrayOutputStream output = new ByteArrayOutputStream();
      long deadline = System.nanoTime() + LIMIT.toNanos();
      for (boolean ended = false; !ended && System.nanoTime() < deadline; ) {
        ended = process.awaitEnd(Duration.ofMillis(5));
        output.write(process.output().readNBytes(process.output().available()));
      }
      return output.toString(UTF_8);
    } finally {
      Folders.delete(folder);
    }
  }

  /** One line on this machine's default interpreter. */
  public static String describe(Language language) throws InterruptedException {
    try {
      Survey survey = ask(language, List.of(), "inventory", "-", language.needs).required();
      Map<String, String> has = survey.inventory();
      StringBuilder line = new StringBuilder(survey.platform() + ", " + survey.program());
      for (String name : language.needs) {
        line.append(
            has.containsKey(name)
                ? ", " + name + " " + has.getOrDefault("project " + name, "")
                : ", no " + name);
      }
      return line.toString();
    } catch (Refusal e) {
      return "none: " + e.getMessage();
    } catch (IOException e) {
      return "none: " + e;
    }
  }

  String text() {
    return text;
  }

  /** The fields of each line of one kind. */
  List<List<String>> lines(String kind) {
    return text.lines()
        .map(line -> List.of(line.split("\t", -1)))
        .filter(fields -> fields.get(0).equals(kind))
        .map(fields -> fields.subList(1, fields.size()))
        .toList();
  }

  boolean isRefused() {
    return !lines("refused").isEmpty();
  }

  /** This survey, or the refusal that stands in its place. */
  Survey required() {
    if (isRefused()) {
      throw Refusal.ofQuery(lines("refused").get(0).get(0), lines("refused").get(0).get(1));
    }
    return this;
  }

  String platform() {
    return lines("platform").get(0).get(0);
  }

  String program() {
    return lines("command").get(0).get(0);
  }

  boolean runsCompiledCodeOf(Survey other) {
    return lines("platform").get(0).get(1).equals(other.lines("platform").get(0).get(1));
  }

  /** The version of each package, and under ".version" the language's. */
  Map<String, String> inventory() {
    Map<String, String> versions =
        new TreeMap<>(Map.of(".version", lines("platform").get(0).get(2)));
    lines("has").forEach(fields -> versions.putIfAbsent(fields.get(0), fields.get(1)));
    return versions;
  }
}
