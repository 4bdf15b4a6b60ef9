package dev.kindling.cli;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import com.sun.source.util.JavacTask;
import dev.kindling.local.launch.JavaCommand;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Runs the JDK's compiler, and words its errors in terms of the user's own text. */
final class Javac {
  private static final int SHOWN_ERRORS = 5;

  private Javac() {}

  /** Gives the names of the top-level classes. */
  static List<String> compile(Program.Source source, List<Path> classPath, Path output)
      throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IllegalArgumentException(
          "compiling needs a JDK, but "
              + System.getProperty("java.home")
              + " has no compiler. Point JAVA_HOME at a JDK.");
    }
    JavaFileObject file =
        new SimpleJavaFileObject(
            Path.of(source.className() + ".java").toUri(), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source.before() + source.text() + source.after();
          }

          @Override
          public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info");
          }
        };
    List<String> options =
        List.of(
            "--release",
            "17",
            "-g",
            "-proc:none",
            "-sourcepath",
            "",
            "-cp",
            JavaCommand.classPath(classPath),
            "-d",
            Files.createDirectories(output).toString());
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    JavacTask task =
        (JavacTask)
            compiler.getTask(Writer.nullWriter(), null, problems, options, null, List.of(file));
    List<String> classes =
        Streams.stream(task.analyze())
            .filter(TypeElement.class::isInstance)
            .map(type -> ((TypeElement) type).getQualifiedName().toString())
            .toList();
    task.generate();
    String errors =
        problems.getDiagnostics().stream()
            .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
            .limit(SHOWN_ERRORS)
            .map(problem -> describe(problem, source))
            .collect(Collectors.joining("\n"));
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(errors);
    }
    return classes;
  }

  private static String describe(Diagnostic<?> problem, Program.Source source) {
    String text = source.text();
    int at =
        (int)
            Math.max(0, Math.min(text.length(), problem.getPosition() - source.before().length()));
    int start = text.lastIndexOf('\n', at - 1) + 1;
    String line = text.substring(start).lines().findFirst().orElse("");
    String message =
        problem
            .getMessage(Locale.ROOT)
            .lines()
            .filter(part -> !part.contains("KindlingFunction"))
            .collect(Collectors.joining("\n"));
    return source.label()
        + ":"
        + (1 + CharMatcher.is('\n').countIn(text.substring(0, at)))
        + ":"
        + (at - start + 1)
        + ": "
        + message
        + "\n  "
        + line
        + "\n  "
        + " ".repeat(at - start)
        + "^";
  }
}
