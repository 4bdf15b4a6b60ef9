package dev.kindling.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kindling.local.launch.MavenJars;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A single source file, compiled for Java 17 against Kindling and its own {@code //DEPS}. */
final class Program implements AutoCloseable {
  /** The user's text, and what is put round it to make a class of the given name. */
  record Source(String label, String className, String before, String text, String after) {}

  private final Path folder;
  private final List<Path> dependencies;
  private String mainClass = "";
  private @Nullable URLClassLoader loader;

  private Program(List<Path> dependencies) throws IOException {
    this.folder = Files.createTempDirectory("kindling-program-");
    this.dependencies = dependencies;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  static Program compile(Path file) throws IOException {
    return compile(read(file), null);
  }

  static Source read(Path file) throws IOException {
    // A first line for the shell becomes a comment.
    String text = Files.readString(file).replaceFirst("^\uFEFF", "").replaceFirst("^#!", "//");
    return new Source(file.toString(), MoreFiles.getNameWithoutExtension(file), "", text, "");
  }

  static Program compile(Source source, @Nullable String mainClass) throws IOException {
    List<String> repositories =
        directive("REPOS", source.text()).stream().filter(name -> name.contains("://")).toList();
    List<String> wanted =
        directive("DEPS", source.text()).stream()
            .filter(name -> !name.startsWith("dev.kindling:"))
            .toList();
    return new Program(MavenJars.resolve("the //DEPS of " + source.label(), wanted, repositories))
        .with(source, mainClass);
  }

  /** The entries of all lines that begin with a JBang directive. */
  static List<String> directive(String name, String text) {
    return text.lines()
        .filter(line -> line.matches("//" + name + "\\s.*"))
        .map(line -> line.substring(2 + name.length()).replaceFirst("\\s//.*", ""))
        .flatMap(
            line -> Pattern.compile("(?:[\\[(][^\\])]*[\\])]|[^\\s,;])+").matcher(line).results())
        .map(MatchResult::group)
        .toList();
  }

  /** Compiles one more source into this program. With no main class named, the file's own is. */
  Program with(Source source, @Nullable String named) throws IOException {
    List<String> classes = Javac.compile(source, classPath(), folder.resolve("classes"));
    mainClass =
        named != null
            ? named
            : classes.stream()
                .filter(name -> ("." + name).endsWith("." + source.className()))
                .findFirst()
                .or(() -> classes.stream().findFirst())
                .orElseThrow(() -> new IllegalArgumentException(source.label() + " has no class."));
    return this;
  }

  String mainClass() {
    return mainClass;
  }

  Path folder() {
    return folder;
  }

  /** The program's own jars come before Kindling's, so its version of a library wins. */
  List<Path> classPath() {
    return Stream.of(List.of(folder.resolve("classes")), dependencies, ChildJvm.ownClassPath())
        .flatMap(List::stream)
        .toList();
  }

  Class<?> loadClass(String name) throws ClassNotFoundException, IOException {
    if (loader == null) {
      List<URL> urls = new ArrayList<>();
      for (Path entry : classPath()) {
        urls.add(entry.toUri().toURL());
      }
      loader =
          new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String wanted) throws ClassNotFoundException {
              return wanted.startsWith("dev.kindling.")
                  ? Program.class.getClassLoader().loadClass(wanted)
                  : super.findClass(wanted);
            }
          };
    }
    return loader.loadClass(name);
  }

  @Override
  public void close() {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.kindling").debug("{} is left, or was gone", folder, e);
    }
  }
}
