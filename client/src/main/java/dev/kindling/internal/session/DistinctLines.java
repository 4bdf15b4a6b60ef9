package dev.kindling.internal.session;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.kindling.internal.report.Channel;
import dev.kindling.internal.report.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Leaves out the lines that Spark's repeated work prints again. Not thread-safe.
 *
 * <p>Once a part has run to its end, a later run of it is silent, even if its lines hold a time or
 * a random number. After a run that was cut short, in a run that fails, and of warnings, only what
 * is new in the text is shown. A line that one run prints twice is shown twice.
 */
final class DistinctLines {
  /** A group is the same in every pass, so it has no pass. A partition is known only in its own. */
  private record PartId(String step, String pass, String name) {}

  /** A line within some scope: a part, a pass or a step. */
  private record Scoped(Object scope, Report.Line line) {}

  private final Set<PartId> ended = new HashSet<>();
  private final Multiset<Scoped> seen = HashMultiset.create();

  /** The report's parts, with only the lines that have not been shown. */
  List<Report.PartLines> newIn(Report report) {
    Multiset<Scoped> here = HashMultiset.create();
    List<Report.PartLines> fresh = new ArrayList<>();
    for (Report.PartLines part : report.parts()) {
      PartId id = idOf(report, part);
      boolean failed = !report.work().succeeded() && !part.ended();
      boolean isRepeat = !failed && ended.contains(id);
      List<Report.Line> lines = new ArrayList<>();
      for (Report.Line line : part.lines()) {
        Scoped inPart = new Scoped(id, line);
        if ((!isRepeat || line.channel() == Channel.WARNING)
            && raises(inPart, here.add(inPart, 1) + 1)
            && (report.work().grouped() || isNewToStep(report.origin(), line))) {
          lines.add(line);
        }
      }
      fresh.add(new Report.PartLines(part.id(), part.label(), part.ended(), lines));
    }
    for (Report.PartLines part : report.parts()) {
      if (part.ended()) {
        ended.add(idOf(report, part));
      }
    }
    return fresh;
  }

  private static PartId idOf(Report report, Report.PartLines part) {
    Report.Origin origin = report.origin();
    return report.work().grouped()
        ? new PartId(origin.step(), "", part.id() + " " + part.label())
        : new PartId(origin.step(), origin.pass(), origin.slot());
  }

  /** Two passes number their partitions differently, so only the text shows what they share. */
  private boolean isNewToStep(Report.Origin origin, Report.Line line) {
    List<String> pass =
        List.of(origin.step(), origin.pass(), origin.mayRepeat() ? origin.slot() : "");
    int inPass = seen.add(new Scoped(pass, line), 1) + 1;
    return raises(new Scoped(origin.step(), line), inPass);
  }

  /**
   * Notes that a line has come so many times in one run, and tells whether none had it as often.
   */
  private boolean raises(Scoped line, int times) {
    boolean more = times > seen.count(line);
    if (more) {
      seen.setCount(line, times);
    }
    return more;
  }
}
