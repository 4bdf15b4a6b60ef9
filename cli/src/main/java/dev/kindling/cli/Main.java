package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.tools.Release;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code kindling} command. */
@Command(
    name = "kindling",
    description = "Queries Spark, and runs Java functions on it, over Spark Connect.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"", "Example:", "  kindling sql \"select 1 as x\""})
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          SqlCommand.class,
          ApplyCommand.class,
          ScoreCommand.class,
          ShellCommand.class,
          LsCommand.class,
          DescribeCommand.class,
          UploadCommand.class,
          PinsCommand.class,
          JdbcCommand.class,
          DoctorCommand.class,
          LocalCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Shows Kindling's version.")
  boolean version;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Shows the stack trace of an error.")
  boolean verbose;

  private Main() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] arguments) {
    Logging.PROPERTIES.forEach(System.getProperties()::putIfAbsent);
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    Main main = new Main();
    CommandLine line = new CommandLine(main);
    // Reading a command's annotations takes time, so only the one that is named gets read.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type ->
                    arguments.length > 0
                        && type != CompletionCommand.class
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    line.getCommandSpec().version("kindling " + Release.version());
    Optional.ofNullable(line.getSubcommands().get("run"))
        .ifPresent(run -> run.setStopAtPositional(true));
    System.exit(
        line.setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((error, given) -> ExitCodes.misuse(error))
            .setExecutionExceptionHandler(
                (error, command, parsed) -> ExitCodes.report(error, main.verbose))
            .execute(arguments));
  }
}
