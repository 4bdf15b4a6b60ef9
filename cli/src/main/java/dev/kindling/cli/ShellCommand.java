package dev.kindling.cli;

import dev.kindling.local.internal.JavaCommand;
import dev.kindling.local.internal.MavenJars;
import dev.kindling.local.internal.ServerMain;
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
      /set mode kindling normal -quiet
      /set prompt kindling "\\nkindling> " "     ...> "
      /set truncation kindling 100000
      /set feedback kindling
      Spark spark = Spark.connect();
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
    Path startup = Files.writeString(Files.createTempFile("kindling-", ".jsh"), STARTUP);
    startup.toFile().deleteOnExit();
    try (ConnectionOptions.Target target = connection.choose()) {
      // A broken connection should end the command, not leave a shell with no spark in it.
      target.builder().connect().close();
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "--class-path",
                  JavaCommand.classPath(classPath),
                  "--startup",
                  startup.toString(),
                  "-R-Dkindling.preview=true"));
      ChildJvm.options(connection).forEach(option -> arguments.add("-R" + option));
      ServerMain.ignoreSignal("INT");
      return ChildJvm.run("jshell", arguments, target);
    }
  }
}
