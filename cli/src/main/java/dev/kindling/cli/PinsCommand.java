package dev.kindling.cli;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.pins.Board;
import dev.kindling.pins.PinMeta;
import dev.kindling.pins.PinOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pins",
    description = "Lists, reads and writes the pins of a board.",
    synopsisSubcommandLabel = "ls|read|write",
    subcommands = {PinsCommand.Ls.class, PinsCommand.Read.class, PinsCommand.Write.class},
    footer = {"", "Example:", "  kindling pins ls --board connect"})
final class PinsCommand {
  @Command(
      name = "ls",
      description = "Lists the pins, or the versions of one.",
      footer = {"", "Example:", "  kindling pins ls --board ./board --long"})
  static final class Ls implements Callable<Integer> {
    @Parameters(
        arity = "0..1",
        paramLabel = "NAME",
        description = "The pin whose versions to list.")
    @Nullable String name;

    @Option(
        names = {"-l", "--long"},
        description = "Adds each pin's type, current version and title.")
    boolean detailed;

    @Mixin BoardOptions board = new BoardOptions();
    @Mixin OutputOptions output = new OutputOptions();

    @Override
    public Integer call() throws IOException {
      output.check();
      output.print(list(board.open()));
      return ExitCodes.OK;
    }

    private Frame list(Board pins) {
      if (name != null) {
        FrameBuilder rows = Frame.builder("version string, created timestamp, current boolean");
        pins.versions(name).forEach(one -> rows.add(one.version(), one.created(), one.current()));
        return rows.build();
      }
      if (!detailed) {
        return Frame.of(Column.of("name", Simple.STRING, pins.names()));
      }
      FrameBuilder rows =
          Frame.builder(
              "name string, type string, version string, created timestamp, title string");
      for (String pin : pins.names()) {
        PinMeta meta = pins.meta(pin);
        rows.add(pin, meta.type(), meta.version(), meta.created(), meta.title());
      }
      return rows.build();
    }
  }

  @Command(
      name = "read",
      description = "Prints a pinned table, or writes it to a file.",
      footer = {"", "Example:", "  kindling pins read ana/loans -o loans.parquet"})
  static final class Read implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The pin.")
    String name = "";

    @Option(names = "--version", paramLabel = "VERSION", description = "Default: the current one.")
    @Nullable String version;

    @Option(
        names = "--download",
        description = "Fetches the pin's files, of any type, and prints their paths.")
    boolean download;

    @Mixin BoardOptions board = new BoardOptions();
    @Mixin OutputOptions output = new OutputOptions();

    @Override
    public Integer call() throws IOException {
      if (!download) {
        output.check();
        output.print(board.open().read(name, version));
        return ExitCodes.OK;
      }
      if (output.file != null || output.format != null) {
        throw new IllegalArgumentException(
            "--download prints paths, so it takes neither -o nor --format.");
      }
      for (Path file : board.open().download(name, version)) {
        Stdout.println(file.toString());
      }
      return ExitCodes.OK;
    }
  }

  @Command(
      name = "write",
      description = "Adds a version to a pin, from a file, a table or a query.",
      footer = {"", "Example:", "  kindling pins write cars cars.csv --board ./board"})
  static final class Write implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "NAME", description = "The pin.")
    String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "As --file.")
    @Nullable Path file;

    @Option(
        names = "--type",
        paramLabel = "TYPE",
        description = "parquet, arrow, rds, csv or json (default: parquet).")
    @Nullable String type;

    @Option(
        names = "--as-is",
        description = "Pins the file unread, such as a model with --type rds or --type joblib.")
    boolean asIs;

    @Option(names = "--title", paramLabel = "TEXT", description = "One line for lists of pins.")
    @Nullable String title;

    @Option(names = "--description", paramLabel = "TEXT", description = "Longer text for people.")
    @Nullable String description;

    @Option(names = "--tag", paramLabel = "WORD", description = "A tag. May be repeated.")
    List<String> tags = new ArrayList<>();

    @Mixin InputOptions input = new InputOptions();
    @Mixin ConnectionOptions connection = new ConnectionOptions();

    @Override
    public Integer call() throws IOException {
      if (file != null && input.file != null) {
        throw new IllegalArgumentException("give the file once, with or without --file.");
      }
      input.file = file != null ? file : input.file;
      input.check();
      Board board = input.pin.board.open();
      if (asIs) {
        if (input.file == null) {
          throw new IllegalArgumentException("--as-is needs a file.");
        }
        return report(board.upload(name, input.file, options()), board);
      }
      Frame local = input.readLocal();
      if (local != null) {
        return report(board.write(name, local, options()), board);
      }
      return connection.use(
          spark ->
              report(
                  board.write(name, input.open(spark, null, Map.of()).collect(), options()),
                  board));
    }

    private PinOptions options() {
      PinOptions options = PinOptions.defaults().tags(tags.toArray(String[]::new));
      options = type == null ? options : options.type(type);
      options = title == null ? options : options.title(title);
      return description == null ? options : options.description(description);
    }

    private static int report(PinMeta written, Board board) {
      LoggerFactory.getLogger("dev.kindling")
          .info(
              "Wrote version {} of {}, as {}, to {}.",
              written.version(),
              written.name(),
              written.type(),
              board);
      return ExitCodes.OK;
    }
  }
}
