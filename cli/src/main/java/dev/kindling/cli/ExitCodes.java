package dev.kindling.cli;

import com.google.common.base.Strings;
import dev.kindling.ConnectionException;
import dev.kindling.FunctionException;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.tools.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Prints an error in a few lines, and gives the exit code of its kind. */
final class ExitCodes {
  static final int OK = 0;
  static final int OTHER = 1;
  static final int USAGE = 2;
  static final int CONNECTION = 3;
  static final int QUERY = 4;
  static final int FUNCTION = 5;
  static final int CANCELLED = 6;

  private static final int MAX_LINES = 12;

  private ExitCodes() {}

  static int misuse(ParameterException error) {
    if (String.valueOf(error.getMessage()).startsWith("Missing required subcommand")) {
      error.getCommandLine().usage(System.err);
      return USAGE;
    }
    print(error.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(error, System.err);
    System.err.println(
        "See '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return USAGE;
  }

  static int report(Exception error, boolean verbose) {
    if (unwrapped(error) instanceof Stdout.ReaderGone) {
      return OK;
    }
    List<String> lines = message(error).lines().toList();
    boolean cut = !verbose && error instanceof KindlingException && lines.size() > MAX_LINES;
    print(
        cut
            ? String.join("\n", lines.subList(0, MAX_LINES)) + "\n  ... (--verbose shows all)"
            : message(error));
    if (verbose) {
      error.printStackTrace(System.err);
    }
    return of(error);
  }

  static int of(Exception error) {
    if (error instanceof KindlingException) {
      return error instanceof ConnectionException
          ? CONNECTION
          : error instanceof QueryException
              ? QUERY
              : error instanceof FunctionException ? FUNCTION : CANCELLED;
    }
    return error instanceof IllegalArgumentException
            || unwrapped(error) instanceof NoSuchFileException
        ? USAGE
        : OTHER;
  }

  private static Throwable unwrapped(Exception error) {
    return error instanceof UncheckedIOException ? Objects.requireNonNull(error.getCause()) : error;
  }

  private static String message(Exception error) {
    Throwable cause = unwrapped(error);
    if (cause instanceof NoSuchFileException || cause instanceof AccessDeniedException) {
      return cause.getMessage()
          + (cause instanceof NoSuchFileException
              ? ": no such file or folder"
              : ": permission denied");
    }
    if (cause instanceof CharacterCodingException) {
      return "the file is not UTF-8 text. Save it as UTF-8.";
    }
    return of(error) == OTHER && !(cause instanceof IOException)
        ? cause.toString()
        : Objects.toString(cause.getMessage(), cause.toString());
  }

  private static void print(@Nullable String message) {
    boolean colour = Terminal.isAttached() && Strings.isNullOrEmpty(System.getenv("NO_COLOR"));
    // A message may quote the data, which must not get to steer the terminal.
    String safe =
        String.valueOf(message)
            .lines()
            .map(line -> Texts.escape(line.replace('\t', ' ')))
            .collect(Collectors.joining("\n"));
    System.err.println((colour ? "\033[31merror:\033[0m " : "error: ") + safe);
  }
}
