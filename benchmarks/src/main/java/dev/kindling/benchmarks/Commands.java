package dev.kindling.benchmarks;

import com.google.common.base.Splitter;
import dev.kindling.internal.transport.Version;
import dev.kindling.local.launch.JavaCommand;
import dev.kindling.local.launch.MavenJars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The command lines of the contenders, each with only its own client on its class path. */
final class Commands {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String OWN_JAR =
      Splitter.on(File.pathSeparator).splitToList(System.getProperty("java.class.path")).get(0);

  private Commands() {}

  static List<Path> kindlingJars() throws IOException {
    Stream<Path> dependencies =
        Splitter.on(File.pathSeparator)
            .splitToStream(Files.readString(Path.of("client/target/quick/classpath")))
            .map(Path::of);
    return Stream.concat(
            Stream.of(Path.of("client/target/quick/kindling-client-" + Version.current() + ".jar")),
            dependencies)
        .toList();
  }

  static List<Path> officialJars() {
    return MavenJars.resolve(
        "the official client",
        List.of("org.apache.spark:spark-connect-client-jvm_2.13:4.2.0"),
        List.of());
  }

  static List<String> kindling(String kind, String query, String... options) throws IOException {
    return java(
        kindlingJars(),
        List.of(options),
        kind.equals("FLOOR") ? "FloorContender" : "KindlingContender",
        kind,
        query);
  }

  static List<String> script(String language, Work work) throws IOException {
    List<Path> jars = new ArrayList<>(kindlingJars());
    jars.add(Path.of("polyglot/target/quick/kindling-polyglot-" + Version.current() + ".jar"));
    return java(jars, List.of(), "ScriptContender", work.kind().name(), work.query(), language);
  }

  static List<String> official(Work work) {
    return java(
        officialJars(),
        List.of(
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED"),
        "OfficialContender",
        work.kind().name(),
        work.query());
  }

  static List<String> pyspark(String python, Work work) {
    return List.of(
        python,
        "benchmarks/src/main/resources/pyspark_contender.py",
        work.kind().name(),
        work.query());
  }

  static List<String> commandLine(String query) {
    String name = "kindling-" + Version.current();
    return List.of(
        "cli/target/quick/" + name + "/" + name + "/bin/kindling", "sql", "--format", "csv", query);
  }

  static List<String> java(
      List<Path> jars, List<String> options, String main, String... arguments) {
    List<String> target =
        List.of(
            "-cp",
            OWN_JAR + File.pathSeparator + JavaCommand.classPath(jars),
            "dev.kindling.benchmarks." + main);
    return Stream.of(List.of(JAVA), options, target, List.of(arguments))
        .flatMap(List::stream)
        .toList();
  }
}
