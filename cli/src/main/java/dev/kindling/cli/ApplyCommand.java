package dev.kindling.cli;

import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.probe.Outcomes;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    description = "Runs a Java, R or Python function on each partition or group of a table.",
    footer = {
      "",
      "Examples:",
      "  kindling apply --file cars.csv --group-by cyl \\",
      "    --fn 'f -> Frame.row(\"n\", f.rowCount())'",
      "  kindling apply --file cars.csv --group-by am --fn fit.R"
    })
final class ApplyCommand implements Callable<Integer> {
  @Mixin InputOptions input = new InputOptions();

  @Option(
      names = "--group-by",
      split = ",",
      paramLabel = "COLUMN",
      description = "Calls the function for each group.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--columns",
      paramLabel = "DDL",
      description = "The result's columns (default: found by a trial run).")
  @Nullable String columns;

  @Option(
      names = "--fn",
      paramLabel = "LAMBDA|FILE",
      description =
          "A lambda from Frame to Frame, FILE.java with a method Frame apply(Frame), or FILE.R or FILE.py, whose last function runs unless :NAME follows.")
  @Nullable String function;

  @Option(
      names = "--keep-going",
      description = "Goes on after a group fails, and adds a column `error` that says why it did.")
  boolean keepGoing;

  @Mixin ScriptOptions script = new ScriptOptions();
  @Mixin ParameterOptions parameters = new ParameterOptions();
  @Mixin ResultOptions result = new ResultOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    input.check();
    input.pin.requireBoardUsed();
    result.check(connection);
    Schema declared = ResultOptions.declared(columns);
    Map<String, Object> values = parameters.values();
    Frame local = input.readLocal();
    if (script.isChosen(function)) {
      return execute(script.load(function, parameters, input.sql), local, declared, values);
    }
    try (Program program = FunctionSource.compile(Objects.requireNonNull(function), values)) {
      requireUsed(values.keySet(), FunctionSource.assign(program, values));
      return execute(FunctionSource.load(program), local, declared, values);
    }
  }

  private int execute(
      Object compiled, @Nullable Frame local, @Nullable Schema declared, Map<String, Object> values)
      throws IOException {
    return connection.use(
        spark -> {
          Table rows = input.open(spark, local, values).groupBy(keys.toArray(String[]::new));
          result.deliver(run(compiled, rows, declared), this::report);
        });
  }

  private Table run(Object compiled, Table rows, @Nullable Schema declared) {
    if (!keepGoing) {
      if (compiled instanceof FrameFunction.WithPart withPart) {
        return declared == null ? rows.apply(withPart) : rows.apply(declared, withPart);
      }
      FrameFunction plain = (FrameFunction) compiled;
      return declared == null ? rows.apply(plain) : rows.apply(declared, plain);
    }
    Table tried;
    if (compiled instanceof FrameFunction.WithPart withPart) {
      tried = declared == null ? rows.tryApply(withPart) : rows.tryApply(declared, withPart);
    } else {
      FrameFunction plain = (FrameFunction) compiled;
      tried = declared == null ? rows.tryApply(plain) : rows.tryApply(declared, plain);
    }
    return tried.applyBatches(tried.schema(), Outcomes.counting());
  }

  /** Logs the function's counters and its failures, once the result is out. */
  private void report(Supplier<Map<String, Long>> source) {
    Logger log = LoggerFactory.getLogger("dev.kindling");
    Map<String, Long> counters;
    try {
      counters = new TreeMap<>(source.get());
    } catch (QueryException e) {
      log.warn("The result is whole, but its counts are unknown: {}", e.getMessage());
      return;
    }
    long failed = Objects.requireNonNullElse(counters.remove(Outcomes.FAILED), 0L);
    long good = Objects.requireNonNullElse(counters.remove(Outcomes.GOOD), 0L);
    if (!counters.isEmpty()) {
      log.info("Counters: {}", counters);
    }
    String failures =
        "%s %s%s failed. The column `error` says why."
            .formatted(failed, keys.isEmpty() ? "partition" : "group", failed == 1 ? "" : "s");
    if (failed > 0 && good == 0) {
      throw new FunctionException("the function gave no rows, and " + failures);
    }
    if (failed > 0) {
      log.warn("{}", failures);
    }
  }

  /** A misspelled parameter would leave the function with its default, and no sign of that. */
  private void requireUsed(Set<String> given, Set<String> usedByFunction) {
    for (String name : given) {
      if (!usedByFunction.contains(name)
          && (input.sql == null || !FunctionParameters.mentions(input.sql, ":" + name))) {
        throw new IllegalArgumentException(
            "--param %s is not used. Write :%s in --sql or %s in a lambda, or give the class of FILE.java a static field of that name."
                .formatted(name, name, name));
      }
    }
  }
}
