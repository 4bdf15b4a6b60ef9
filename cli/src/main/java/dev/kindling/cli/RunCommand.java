package dev.kindling.cli;

import com.google.common.collect.Lists;
import dev.kindling.local.launch.JavaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = {
      "Compiles and runs a single-file Java program.",
      "Spark.connect() in it finds the chosen server.",
      "A line //DEPS group:artifact:version adds a library."
    },
    footer = {"", "Example:", "  kindling run examples/Mtcars.java"})
final class RunCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE.java", description = "The program.")
  Path file = Path.of("");

  @Parameters(index = "1..*", paramLabel = "ARG", description = "Its arguments.")
  List<String> arguments = new ArrayList<>();

  @CommandLine.ParentCommand @Nullable Main main;

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Program program = Program.compile(file);
        ConnectionOptions.Target target = connection.choose()) {
      if (connection.startCluster) {
        target.builder().connect().close();
      }
      List<String> java = new ArrayList<>(ChildJvm.options());
      java.addAll(
          List.of(
              "-Dkindling.source=" + file.toAbsolutePath(),
              "-Dkindling.verbose=" + (main != null && main.verbose),
              "-cp",
              JavaCommand.classPath(program.classPath()),
              ProgramMain.class.getName(),
              program.mainClass()));
      Path options =
          Files.write(program.folder().resolve("java.args"), JavaCommand.argumentFile(java));
      return ChildJvm.run(
          "java",
          Lists.asList("@" + options, arguments.toArray(String[]::new)),
          connection,
          target);
    }
  }
}
