package dev.kindling.cli;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that makes bash or zsh complete commands and options.",
    footer = {"", "Example:", "  source <(kindling completion)"})
final class CompletionCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    Stdout.println(
        AutoComplete.bash("kindling", Objects.requireNonNull(spec).root().commandLine()));
    return ExitCodes.OK;
  }
}
