package dev.kindling.internal.polyglot;

import dev.kindling.internal.loader.Blob;
import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that makes one R or Python function. Immutable. Scripts of one key share their workers. */
public final class Script implements Serializable {
  private static final long serialVersionUID = 1;

  final Language language;
  final Sources sources;

  /** The function's name; empty for the last one. */
  final String entry;

  final SortedMap<String, Value> values;

  /** The interpreter; empty for the default of the machine where it runs. */
  final List<String> command;

  /** The archives of the packages that the executors lack. */
  final List<Blob> packages;

  final String key;

  private Script(
      Language language,
      Sources sources,
      String entry,
      SortedMap<String, Value> values,
      List<String> command,
      List<Blob> packages) {
    this.language = language;
    this.sources = sources;
    this.entry = entry;
    this.values = values;
    this.command = command;
    this.packages = packages;
    Digest digest = new Digest();
    List.of(language.title, sources.main(), entry, String.join("\0", command)).forEach(digest::add);
    digest.add(sources.files());
    values.forEach((name, value) -> digest.add(name + " " + value.digest()));
    packages.forEach(archive -> digest.add(archive.hash()));
    this.key = digest.finish();
  }

  public static Script of(Language language, String source) {
    if (source.isBlank()) {
      throw new IllegalArgumentException("of: the " + language.title + " source is empty");
    }
    if (language.isSource(source) && source.matches("[\\w./\\\\:-]+")) {
      throw new IllegalArgumentException(
          "of: `" + source + "` is the name of a file, not source. Use file(Path.of(...)).");
    }
    // A text block may be indented as a whole, which Python would refuse.
    String text = language == Language.PYTHON ? source.stripTrailing().stripIndent() : source;
    return new Script(
        language, Sources.of(language, text), "", new TreeMap<>(), List.of(), List.of());
  }

  public static Script file(Language language, Path path, String entry) {
    return new Script(
        language, Sources.read(language, path), entry, new TreeMap<>(), List.of(), List.of());
  }

  public Script with(String name, @Nullable Object value) {
    if (!name.matches(
        language == Language.R ? "[\\p{L}.][\\p{L}\\d._]*" : "[\\p{L}_][\\p{L}\\d_]*")) {
      // It is not shown, since a caller who swaps the arguments may have put a secret there.
      throw new IllegalArgumentException(
          "with: the first argument is not the name of a variable in " + language.title);
    }
    SortedMap<String, Value> more = new TreeMap<>(values);
    more.put(name, Value.of(language, name, value));
    return new Script(language, sources, entry, more, command, packages);
  }

  public Script interpreter(List<String> words) {
    if (words.isEmpty() || words.get(0).isBlank()) {
      throw new IllegalArgumentException("interpreter: the command is empty");
    }
    List<String> anchored = new ArrayList<>(words);
    File program = new File(words.get(0));
    if (program.getParent() != null && program.isFile()) {
      anchored.set(0, program.getAbsolutePath());
    }
    return new Script(language, sources, entry, values, List.copyOf(anchored), packages);
  }

  Script sending(List<Blob> archives) {
    return new Script(language, sources, entry, values, command, archives);
  }

  @Override
  public String toString() {
    return language.title
        + " function "
        + (entry.isEmpty() ? "" : entry + " ")
        + "in "
        + sources.main()
        + (values.isEmpty() ? "" : " with " + String.join(", ", values.keySet()));
  }
}
