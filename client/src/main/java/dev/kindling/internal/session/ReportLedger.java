package dev.kindling.internal.session;

import dev.kindling.FunctionLog;
import dev.kindling.FunctionLog.Kind;
import dev.kindling.QueryException;
import dev.kindling.internal.report.Channel;
import dev.kindling.internal.report.Report;
import dev.kindling.internal.util.TablePrinter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns the reports of one query's tasks into its log and its counters. Thread-safe. */
final class ReportLedger {
  static final int LINES = 10_000;

  /** Past {@link #LINES} there is this much room for warnings and a failed part's last lines. */
  static final int URGENT_LINES = 2_000;

  private static final int LAST_LINES_OF_FAILURE = 100;

  private final String query;
  private final DistinctWork work = new DistinctWork();
  private final DistinctLines lines = new DistinctLines();
  private final List<FunctionLog> log = new ArrayList<>();
  private boolean reachedCap;
  private boolean hasFailedTask;

  ReportLedger(String query) {
    this.query = query;
  }

  /** Takes a report, and gives the lines that it adds to the log. */
  synchronized List<FunctionLog> add(Report report) {
    int before = log.size();
    work.add(report.withoutLines());
    hasFailedTask |= !report.work().succeeded();
    long sent = 0;
    for (Report.PartLines part : report.parts()) {
      sent += part.lines().stream().filter(line -> line.channel() != Channel.NOTICE).count();
    }
    reachedCap |= sent < report.printed();
    for (Report.PartLines part : lines.newIn(report)) {
      boolean failed = !report.work().succeeded() && !part.ended();
      int left = part.lines().size();
      for (Report.Line line : part.lines()) {
        boolean urgent =
            line.channel() == Channel.WARNING || (failed && left <= LAST_LINES_OF_FAILURE);
        left--;
        if (log.size() < LINES + (urgent ? URGENT_LINES : 0)) {
          Kind kind = Kind.valueOf(line.channel().name());
          log.add(new FunctionLog(query, escape(part.label()), kind, escape(line.text())));
        } else {
          reachedCap = true;
        }
      }
    }
    return List.copyOf(log.subList(before, log.size()));
  }

  /** Gives the notice of how many lines the query dropped in all, if it dropped any. */
  synchronized List<FunctionLog> finish() {
    long printed = work.reports().stream().mapToLong(Report::printed).sum();
    long dropped = printed - log.stream().filter(line -> line.kind() != Kind.NOTICE).count();
    if (!reachedCap || dropped <= 0) {
      return List.of();
    }
    String text =
        String.format(
            Locale.ROOT,
            "%,d of the %,d lines of this query's functions were dropped. The executors' logs have"
                + " all that was printed.",
            dropped,
            printed);
    FunctionLog notice = new FunctionLog(query, "", Kind.NOTICE, text);
    log.add(notice);
    return List.of(notice);
  }

  synchronized List<FunctionLog> log() {
    return List.copyOf(log);
  }

  synchronized Map<String, Long> counters() {
    Map<String, Long> sums = new TreeMap<>();
    for (Report report : work.reports()) {
      if (report.work().succeeded() && !report.counters().isEmpty()) {
        requireExact(report);
        report
            .counters()
            .forEach((name, count) -> sums.merge(name, count, (a, b) -> sum(name, a, b)));
      }
    }
    return Collections.unmodifiableMap(sums);
  }

  private static void requireExact(Report report) {
    if (!report.miscounted().isEmpty()) {
      throw tooMuch(report.miscounted());
    }
    if (report.origin().mayRepeat() && !report.work().grouped()) {
      throw new QueryException(
          "counters: they cannot be exact, because a join that has no equal keys ran the function on each partition several times."
              + "\n  Call cache() on the function's result before the join, or broadcast() on the other table.");
    }
  }

  private static long sum(String name, long a, long b) {
    try {
      return Math.addExact(a, b);
    } catch (ArithmeticException e) {
      throw tooMuch("`" + name + "` does not fit a long.");
    }
  }

  private static QueryException tooMuch(String problem) {
    return new QueryException(
        "counters: "
            + escape(problem)
            + "\n  Return such values as a column of the function's result.");
  }

  synchronized boolean hasFailedTask() {
    return hasFailedTask;
  }

  /** A tab is harmless, and stack traces are full of them. */
  static String escape(String text) {
    return Arrays.stream(text.split("\t", -1))
        .map(TablePrinter::escape)
        .collect(Collectors.joining("\t"));
  }
}
