package dev.kindling.cli;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.kindling.ConnectionException;
import dev.kindling.Functions;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Row;
import dev.kindling.probe.Probes;
import dev.kindling.tools.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description =
        "Checks the way from here to a running function, and says how to mend the first thing that fails.",
    footer = {"", "Example:", "  kindling doctor --profile dev --json"})
final class DoctorCommand implements Callable<Integer> {
  private static final List<String> CHECKS =
      List.of(
          "configuration",
          "network",
          "sign-in",
          "server",
          "query",
          "java",
          "function per partition",
          "function per group",
          "R",
          "Python");

  @Option(names = "--json", description = "Prints the findings as JSON.")
  boolean json;

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  private final List<String> passed = new ArrayList<>();
  private List<String> limits = List.of();

  @Override
  public Integer call() throws IOException {
    KindlingException failure = null;
    try {
      connection.use(this::examine);
    } catch (KindlingException e) {
      failure = e;
      if (passed.isEmpty() && e instanceof ConnectionException broken) {
        passed.addAll(Collections.nCopies(checksBefore(broken.reason()), ""));
      }
    }
    FrameBuilder findings = Frame.builder("check string, status string, detail string");
    for (int i = 0; i < CHECKS.size(); i++) {
      boolean failed = i == passed.size() && failure != null;
      findings.add(
          CHECKS.get(i),
          failed ? "failed" : i < passed.size() ? "ok" : "skipped",
          failure != null && failed ? failure.getMessage() : Iterables.get(passed, i, ""));
    }
    limits.forEach(limit -> findings.add("limit", "note", limit));
    List<Row> rows = findings.build().rows();
    Stdout.println(
        json
            ? Texts.json(ImmutableMap.of("ok", failure == null, "checks", rows))
            : rows.stream().map(DoctorCommand::line).collect(Collectors.joining("\n")));
    return failure == null ? ExitCodes.OK : ExitCodes.of(failure);
  }

  private static String line(Row finding) {
    String detail = String.valueOf(finding.get("detail"));
    return (Strings.padEnd(String.valueOf(finding.get("status")), 9, ' ')
            + finding.get("check")
            + (detail.isEmpty() ? "" : ": " + detail))
        .replace("\n", "\n" + " ".repeat(9));
  }

  private static int checksBefore(ConnectionException.Reason reason) {
    return switch (reason) {
      case NOT_CONFIGURED, SETTINGS -> CHECKS.indexOf("configuration");
      case NETWORK -> CHECKS.indexOf("network");
      case SIGN_IN -> CHECKS.indexOf("sign-in");
      case COMPUTE, SESSION_LOST, CLOSED -> CHECKS.indexOf("server");
    };
  }

  private void examine(Spark spark) {
    passed.addAll(List.of("", "", "", spark.toString()));
    limits = spark.limits();
    Table numbers = spark.range(10).mutate("odd", Functions.col("id").mod(2));
    passed.add(
        expect(
            Frame.row("total", 45L),
            numbers.summarise(Functions.sum(Functions.col("id")).as("total"))));
    Frame java = spark.range(1).apply("release int", Probes.javaRelease()).collect();
    passed.add(Runtime.version().feature() + " here, " + java.column(0).get(0) + " on the cluster");
    passed.add(
        expect(
            Frame.row("n", 10L),
            numbers
                .apply("n long", Probes.countRows())
                .summarise(Functions.sum(Functions.col("n")).as("n"))));
    passed.add(
        expect(
            Frame.of(Column.ofLongs("odd", 0, 1), Column.ofLongs("n", 5, 5)),
            numbers.groupBy("odd").apply("odd long, n long", Probes.countRows()).arrange("odd")));
    passed.addAll(InterpreterReport.of(spark));
  }

  private static String expect(Frame wanted, Table query) {
    Frame found = query.collect();
    if (!found.equals(wanted)) {
      throw new QueryException(
          "the server answered " + found.rows() + ", where " + wanted.rows() + " is right.");
    }
    return "";
  }
}
