package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A script with the helper files that it names, as they were when they were read.
 *
 * @param files by their paths from the script's folder, with slashes
 * @param needed the packages that they cannot do without
 * @param optional the packages that they use if they are there
 */
record Sources(
    String main, SortedMap<String, byte[]> files, List<String> needed, List<String> optional)
    implements Serializable {
  static final long MAX_BYTES = 256 << 20;

  private static final Pattern LISTING =
      Pattern.compile("\\b(list\\.files|dir|dir_ls|listdir|scandir|walk|iterdir|[ir]?glob)\\(");

  static Sources of(Language language, String source) {
    String main = "inline" + language.ending;
    Search search = new Search(language, null);
    search.add(main, source.getBytes(UTF_8));
    return search.result(main);
  }

  static Sources read(Language language, Path script) {
    if (!Files.isRegularFile(script)) {
      throw new IllegalArgumentException("file: there is no file " + script.toAbsolutePath());
    }
    try {
      String main = String.valueOf(script.getFileName());
      Search search = new Search(language, script.toAbsolutePath().normalize().getParent());
      search.add(main, Files.readAllBytes(script));
      return search.result(main);
    } catch (IOException e) {
      throw new UncheckedIOException("file: " + script + " cannot be read: " + e, e);
    }
  }

  boolean mentions(Language language, String name) {
    Pattern word = Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)");
    return files.entrySet().stream()
        .filter(file -> file.getKey().equals(main) || language.isSource(file.getKey()))
        .anyMatch(file -> word.matcher(new String(file.getValue(), UTF_8)).find());
  }

  /** Follows names from file to file, and never leaves the script's folder. */
  private static final class Search {
    private final Language language;
    private final @Nullable Path folder;
    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private final Set<String> needed = new TreeSet<>();
    private final Set<String> optional = new TreeSet<>();
    private long bytes;

    Search(Language language, @Nullable Path folder) {
      this.language = language;
      this.folder = folder;
      needed.addAll(language.needs);
    }

    Sources result(String main) {
      optional.removeAll(needed);
      return new Sources(main, files, List.copyOf(needed), List.copyOf(optional));
    }

    void add(String name, byte[] content) {
      files.put(name, content);
      if (files.size() > 1 && !language.isSource(name)) {
        return;
      }
      String place = name.substring(0, name.lastIndexOf('/') + 1);
      String source = new String(content, UTF_8).replace("\uFEFF", "");
      SourceFacts facts = language.scan(source);
      boolean lists = LISTING.matcher(source).find();
      facts.needed().forEach(module -> addModule(module, place, needed));
      facts.optional().forEach(module -> addModule(module, place, optional));
      for (String text : facts.texts()) {
        String named = lists ? text.replaceFirst("/[^/]*[*?].*", "") : text;
        addNamed(named, lists);
        addNamed(place + named, lists);
      }
    }

    private void addModule(String module, String place, Set<String> packages) {
      boolean isHelper = false;
      if (language == Language.PYTHON) {
        String rest = module.replaceFirst("^\\.+", "");
        int dots = module.length() - rest.length();
        String path = dots == 0 ? "" : place + "../".repeat(dots - 1);
        isHelper = dots > 0;
        for (String part : Pattern.compile("\\.").splitAsStream(rest).toList()) {
          isHelper |= addFile(path + part + ".py");
          path += part + "/";
          isHelper |= addFile(path + "__init__.py");
        }
      }
      String top = language == Language.R ? module : module.replaceFirst("\\..*", "");
      if (!isHelper && top.matches("[A-Za-z_][\\w.]*") && !top.equals("__main__")) {
        packages.add(top);
      }
    }

    /**
     * A word such as "data" may name a folder by chance, so only its sources go, unless the script
     * lists folders.
     */
    private void addNamed(String text, boolean whole) {
      Path named = resolve(text);
      if (named == null || addFile(text) || !Files.isDirectory(named) || named.equals(folder)) {
        return;
      }
      try (Stream<Path> children =
          Files.walk(named, whole ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
        children
            .map(child -> "/" + Folders.slashed(named.relativize(child)))
            .filter(child -> whole ? !child.contains("/.") : language.isSource(child))
            .sorted()
            .forEach(child -> addFile(text + child));
      } catch (IOException e) {
        throw new UncheckedIOException("file: " + named + " cannot be read: " + e, e);
      }
    }

    private boolean addFile(String text) {
      Path file = resolve(text);
      if (folder == null || file == null || !Files.isRegularFile(file)) {
        return false;
      }
      String name = Folders.slashed(folder.relativize(file));
      try {
        if (!files.containsKey(name)) {
          bytes += Files.size(file);
          if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException(
                "file: with "
                    + name
                    + ", the files that the script names take more than "
                    + (MAX_BYTES >> 20)
                    + " MiB.\n  Pass a large file as in with(name, path), or let the function read it from shared storage.");
          }
          add(name, Files.readAllBytes(file));
        }
        return true;
      } catch (IOException e) {
        throw new UncheckedIOException("file: " + file + " cannot be read: " + e, e);
      }
    }

    private @Nullable Path resolve(String text) {
      if (folder == null) {
        return null;
      }
      try {
        Path path = folder.resolve(text).normalize();
        return path.startsWith(folder) && !Path.of(text).isAbsolute() ? path : null;
      } catch (InvalidPathException notAPath) {
        return null;
      }
    }
  }
}
