package dev.kindling.internal.session;

import dev.kindling.internal.report.Report;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Picks, from all the tasks that Spark ran, those that cover each step's input once. Not
 * thread-safe.
 *
 * <p>A retry, a speculative copy and a sort's sampling all repeat a slot of one pass, so the best
 * attempt stands for each slot. Two passes over one step may cut its input differently, so they are
 * never mixed: the one that came furthest stands for the step.
 */
final class DistinctWork {
  private static final Comparator<Report.Work> FURTHER =
      Comparator.comparing(Report.Work::succeeded).thenComparingLong(Report.Work::partsEnded);

  /** By step, by pass, and by slot. */
  private final Map<String, Map<String, Map<String, Report>>> steps = new HashMap<>();

  void add(Report report) {
    Report.Origin origin = report.origin();
    steps
        .computeIfAbsent(origin.step(), step -> new LinkedHashMap<>())
        .computeIfAbsent(origin.pass(), pass -> new HashMap<>())
        // Of equals, the later one made the rows that the query went on with.
        .merge(
            origin.slot(),
            report,
            (old, next) -> FURTHER.compare(next.work(), old.work()) >= 0 ? next : old);
  }

  List<Report> reports() {
    List<Report> chosen = new ArrayList<>();
    for (Map<String, Map<String, Report>> passes : steps.values()) {
      List<Report> best = List.of();
      for (Map<String, Report> slots : passes.values()) {
        List<Report> pass = withoutRepeatedGroups(slots.values());
        if (best.isEmpty() || partsEnded(pass) > partsEnded(best)) {
          best = pass;
        }
      }
      chosen.addAll(best);
    }
    return chosen;
  }

  /** A cross join, or a union of a view with itself, runs the same groups in several slots. */
  private static List<Report> withoutRepeatedGroups(Collection<Report> slots) {
    Set<Report.Work> seen = new HashSet<>();
    List<Report> distinct = new ArrayList<>();
    for (Report report : slots) {
      if (!report.work().grouped() || seen.add(report.work())) {
        distinct.add(report);
      }
    }
    return distinct;
  }

  private static long partsEnded(List<Report> pass) {
    return pass.stream()
        .map(Report::work)
        .filter(Report.Work::succeeded)
        .mapToLong(Report.Work::partsEnded)
        .sum();
  }
}
