package dev.kindling.cli;

import dev.kindling.local.launch.JavaCommand;
import dev.kindling.local.launch.MavenJars;
import dev.kindling.local.launch.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "shell",
    description = "Starts JShell with Kindling's imports and a connected `spark`.",
    footer = {"", "Example:", "  kindling shell --deps org.ejml:ejml-simple:0.46.1"})
final class ShellCommand implements Callable<Integer> {
  private static final String STARTUP =
      """
      import dev.kindling.*;
      import dev.kindling.frame.*;
      import dev.kindling.udf.*;
      import static dev.kindling.Functions.*;
      import java.math.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.stream.*;
      Spark spark = Spark.builder().previewTables().connect();
      """;

  /** JShell's own modes cut a preview short, and do not exist yet for a script to copy. */
  private static final String FEEDBACK =
      """
      /set mode kindling -command
      /set prompt kindling "\\nkindling> " "     ...> "
      /set truncation kindling 100000
      /set format kindling pre "|  "
      /set format kindling post "%n"
      /set format kindling errorpre "|  "
      /set format kindling errorpost "%n"
      /set format kindling errorline "%n|    {err}"
      /set format kindling display ""
      /set format kindling display "{name} ==> {value}%n" vardecl,varinit,expression,varvalue,assignment-primary-added,modified,replaced,used-ok
      /set format kindling display "|  {name} cannot be used yet, because of:{unresolved}{errors}%n" defined,notdefined-added,modified,replaced,used
      """;

  @Option(
      names = "--deps",
      split = ",",
      paramLabel = "GROUP:ARTIFACT:VERSION",
      description = "Adds libraries.")
  List<String> dependencies = new ArrayList<>();

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Path> classPath = new ArrayList<>(MavenJars.resolve("--deps", dependencies, List.of()));
    classPath.addAll(ChildJvm.ownClassPath());
    try (ConnectionOptions.Target target = connection.choose()) {
      // A broken connection should end the command, not leave a shell with no spark in it.
      target.builder().connect().close();
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "--class-path", JavaCommand.classPath(classPath), "--startup", script(STARTUP)));
      ChildJvm.options().forEach(option -> arguments.add("-R" + option));
      arguments.addAll(List.of("--feedback", "kindling", script(FEEDBACK)));
      Signals.ignore("INT");
      return ChildJvm.run("jshell", arguments, connection, target);
    }
  }

  private static String script(String text) throws IOException {
    Path file = Files.writeString(Files.createTempFile("kindling-", ".jsh"), text);
    file.toFile().deleteOnExit();
    return file.toString();
  }
}
