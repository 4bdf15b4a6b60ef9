package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.kindling.Spark;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import dev.kindling.testing.Installed;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Compiles and runs the Java in the docs. The text block after an example is what it must print.
 */
class DocsIT extends SparkTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "```java\n(.*?)```(?:[^`]*(?:`[^`]+`[^`]*)*?```text\n(.*?)```)?", Pattern.DOTALL);
  private static final String IMPORTS =
      "import dev.kindling.files.*; import dev.kindling.local.*; import dev.kindling.pins.*; import dev.kindling.polyglot.*; import java.nio.file.*; import java.time.*; import java.util.stream.*; ";

  @TempDir Path folder;

  private static List<MatchResult> examples(String page) throws IOException {
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(Checkout.ROOT.resolve(page))).results().toList();
    assertThat(examples).isNotEmpty();
    return examples;
  }

  private Class<?> compile(String name, String source) throws Exception {
    List<Path> classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .map(Path::of)
            .toList();
    Path classes = Sources.compile(folder.resolve(name), classPath, source);
    return new URLClassLoader(new URL[] {classes.toUri().toURL()}, DocsIT.class.getClassLoader())
        .loadClass(name);
  }

  @Test
  void theReadmesProgramPrintsWhatItShows() throws Exception {
    MatchResult example = Iterables.getOnlyElement(examples("README.md"));
    assertThat(
            Shell.kindling("run", Files.writeString(folder.resolve("Cars.java"), example.group(1)))
                .in(Checkout.ROOT)
                .run()
                .ok())
        .isEqualTo(example.group(2));
  }

  @Test
  @Tag("slow")
  void theTutorialsStepsMakeOneProgram() throws Exception {
    Installed.r();
    ScriptSupport.assumeExecutorsHere();
    String page = Files.readString(Checkout.ROOT.resolve("docs/tutorial.md"));
    List<String> code = blocks("java", page);
    String program =
        code.get(0).replace("// The steps go here.", String.join("", code.subList(1, code.size())));
    Path file = Files.writeString(folder.resolve("Fuel.java"), program);
    assertThat(Shell.kindling("run", file).in(Checkout.ROOT).run().ok())
        .isEqualTo(String.join("", blocks("text", page)));
    spark.sql("drop table default.scored_cars");
  }

  private static List<String> blocks(String language, String page) {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"files", "functions", "queries", "r-and-python", "tables", "types", "writing"})
  void examplesPrintWhatTheyShow(String page) throws Exception {
    if (page.equals("writing")) {
      Servers.local();
    } else if (page.equals("r-and-python")) {
      Installed.r();
      ScriptSupport.assumeExecutorsHere();
    }
    for (MatchResult example : examples("docs/" + page + ".md")) {
      String name = "Example" + example.start();
      Method run =
          compile(
                  name,
                  IMPORTS
                      + "public class "
                      + name
                      + " { public static void run(Spark spark) throws Exception {\n"
                      + example.group(1)
                      + "} }")
              .getMethod("run", Spark.class);
      assertThat(
              Observe.stdout(
                  () -> assertThatCode(() -> run.invoke(null, spark)).doesNotThrowAnyException()))
          .isEqualTo(example.group(2));
    }
  }

  @Test
  @Tag("soak")
  void theExamplesOfModelsPrintWhatTheyShow() throws Exception {
    Installed.r();
    ScriptSupport.assumeExecutorsHere();
    examplesPrintWhatTheyShow("models");
  }

  @Test
  void theExampleTestPasses() throws Exception {
    String imports =
        "import static dev.kindling.local.FrameAssert.*; import org.junit.jupiter.api.Test; import org.junit.jupiter.api.extension.*; ";
    Class<?> test =
        compile(
            "CountTest",
            IMPORTS + imports + Iterables.getOnlyElement(examples("docs/testing.md")).group(1));
    assertThatCode(
            () ->
                ReflectionSupport.invokeMethod(
                    test.getDeclaredMethod("countsEachGroup", Spark.class),
                    ReflectionSupport.newInstance(test),
                    spark))
        .doesNotThrowAnyException();
  }

  @Test
  void everyEntryOfThePhrasebookCompiles() throws Exception {
    String book =
        Files.readString(Checkout.ROOT.resolve("docs/tables.md"))
            .replaceFirst("(?s).*## Phrasebook(.*?)## .*", "$1");
    List<String> calls =
        book.lines()
            .filter(line -> line.endsWith("` |"))
            .map(line -> line.substring(line.lastIndexOf("| `")))
            .flatMap(cell -> Pattern.compile("`(\\w+\\([^`]*)`").matcher(cell).results())
            .map(match -> match.group(1).replace("...", "\"\""))
            .toList();
    String body =
        calls.stream()
            .map(
                call ->
                    (call.matches("(rank|lag|cumSum|mean|call|expr)\\(.*") ? "" : "x.")
                        + call
                        + ";\n")
            .collect(Collectors.joining());
    assertThat(calls).hasSizeGreaterThan(30);
    assertThat(
            compile(
                "Phrases",
                "class Phrases { void all(Table x, Table y, long seed) {\n" + body + "} }"))
        .hasDeclaredMethods("all");
  }
}
