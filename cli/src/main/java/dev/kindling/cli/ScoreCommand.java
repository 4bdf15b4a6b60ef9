package dev.kindling.cli;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.pins.Vetiver;
import dev.kindling.pins.VetiverEndpoint;
import dev.kindling.pins.VetiverModel;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "score",
    description = "Adds the predictions of a pinned R or Python model to the rows of a table.",
    footer = {
      "",
      "Example:",
      "  kindling score --board connect --model ana/rates --table loans \\",
      "    --save-as scored"
    })
final class ScoreCommand implements Callable<Integer> {
  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "A model on --board, which runs on the executors.")
  @Nullable String model;

  @Option(
      names = "--model-version",
      paramLabel = "VERSION",
      description = "The version of --model (default: the current one).")
  @Nullable String version;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "The kind of prediction of --model, such as prob or response.")
  @Nullable String type;

  @Option(
      names = "--interpreter",
      paramLabel = "COMMAND",
      description = "The Rscript or Python that runs --model on the executors.")
  @Nullable String interpreter;

  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      description = "A running vetiver API, in place of --model.")
  @Nullable String endpoint;

  @Option(
      names = "--batch-size",
      paramLabel = "ROWS",
      description = "The rows in one request to --endpoint (default: 1000).")
  @Nullable Integer batchSize;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "The requests that one executor has open to --endpoint (default: 4).")
  @Nullable Integer concurrency;

  @Option(
      names = "--send",
      split = ",",
      paramLabel = "COLUMN",
      description = "The columns to send to --endpoint (default: those of its prototype).")
  List<String> sent = new ArrayList<>();

  @Option(
      names = "--columns",
      paramLabel = "DDL",
      description = "The new columns, such as \"rate double\" (default: found by a trial run).")
  @Nullable String columns;

  @Mixin InputOptions input = new InputOptions();
  @Mixin ResultOptions result = new ResultOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    input.check();
    result.check(connection);
    Schema added = ResultOptions.declared(columns);
    FrameFunction scorer = scorer();
    Frame local = input.readLocal();
    return connection.use(
        spark -> {
          Table rows = input.open(spark, local, Map.of());
          result.deliver(added == null ? rows.apply(scorer) : rows.applyColumns(added, scorer));
        });
  }

  private FrameFunction scorer() {
    if (model != null && endpoint == null) {
      if (batchSize != null || concurrency != null || !sent.isEmpty()) {
        throw new IllegalArgumentException(
            "--batch-size, --concurrency and --send are for --endpoint.");
      }
      VetiverModel pinned = Vetiver.model(input.pin.board.open(), model, version);
      pinned = type == null ? pinned : pinned.type(type);
      return interpreter == null ? pinned : pinned.interpreter(interpreter);
    }
    if (endpoint != null && model == null) {
      if (version != null || type != null || interpreter != null) {
        throw new IllegalArgumentException(
            "--model-version, --type and --interpreter are for --model.");
      }
      VetiverEndpoint api =
          Vetiver.endpoint(BoardOptions.address("--endpoint", endpoint))
              .columns(sent.toArray(String[]::new));
      api = batchSize == null ? api : api.batchSize(batchSize);
      return concurrency == null ? api : api.concurrency(concurrency);
    }
    throw new IllegalArgumentException("give one of --model and --endpoint.");
  }
}
