package dev.kindling.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.local.launch.JavaCommand;
import dev.kindling.udf.FrameFunction;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles Java text into a folder, and packs folders into jars. */
public final class Sources {
  private static final String IMPORTS =
      "import dev.kindling.*; import dev.kindling.frame.*; import dev.kindling.udf.*; import java.util.*; import static dev.kindling.Functions.*; ";

  private Sources() {}

  /** The text with Kindling's imports, on the line where it would have its own. */
  public static String withImports(String source) {
    return source.replaceFirst("^(package [\\w.]+;)?", "$0" + IMPORTS);
  }

  /** Compiles with this JDK, for its own release unless an option says otherwise. */
  public static Path compile(Path folder, List<Path> classPath, String... sources)
      throws IOException {
    return compile(Files.createDirectories(folder), classPath, List.of(), sources);
  }

  public static Path compile(
      Path folder, List<Path> classPath, List<String> options, String... sources)
      throws IOException {
    Path sourceFolder = Files.createTempDirectory(folder.getParent(), "src");
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(
        List.of(
            "-g",
            "-proc:none",
            "-d",
            folder.toString(),
            "-cp",
            JavaCommand.classPath(
                Stream.concat(classPath.stream(), Checkout.clientJars().stream()).toList())));
    for (String source : sources) {
      String name =
          Pattern.compile("(?:class|interface|record) (\\w+)")
              .matcher(source)
              .results()
              .findFirst()
              .orElseThrow()
              .group(1);
      arguments.add(
          Files.writeString(sourceFolder.resolve(name + ".java"), withImports(source)).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int code =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(code).as(errors.toString(UTF_8)).isZero();
    return folder;
  }

  public static Path jar(Path folder, Path jar, String... options) {
    Stream<String> arguments =
        Stream.of(
                Stream.of("--create", "--file", jar.toString()),
                Stream.of(options),
                Stream.of("-C", folder.toString(), "."))
            .flatMap(part -> part);
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, arguments.toArray(String[]::new)))
        .isZero();
    return jar;
  }

  public static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** A loader that prefers these entries to the tests' own classes, as a separate program would. */
  public static URLClassLoader loader(List<Path> classPath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.startsWith("dev.kindling.")
            ? Sources.class.getClassLoader().loadClass(name)
            : super.findClass(name);
      }
    };
  }

  /** What the static method {@code get} of a class gives. */
  public static FrameFunction function(ClassLoader loader, String className)
      throws ReflectiveOperationException {
    return (FrameFunction) loader.loadClass(className).getMethod("get").invoke(null);
  }
}
