package dev.kindling.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.FunctionLog;
import dev.kindling.internal.report.Channel;
import dev.kindling.internal.report.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportLedgerTest {
  private final ReportLedger ledger = new ReportLedger("query");

  private static Report.PartLines part(String label, boolean ended, String... texts) {
    return new Report.PartLines(
        label.hashCode(),
        label,
        ended,
        Arrays.stream(texts)
            .map(
                text ->
                    new Report.Line(text.endsWith("!") ? Channel.WARNING : Channel.STDOUT, text))
            .toList());
  }

  /** A task that counted one for each part that it began. */
  private static Report task(String pass, int slot, boolean succeeded, Report.PartLines... parts) {
    List<Report.PartLines> all = List.of(parts);
    return new Report(
        new Report.Origin("step", pass, Integer.toString(slot), false),
        new Report.Work(
            succeeded,
            all.stream().filter(Report.PartLines::ended).count(),
            parts[0].label().startsWith("group"),
            all.stream().mapToLong(Report.PartLines::id).sum()),
        Map.of("parts", (long) parts.length),
        "",
        all.stream().mapToLong(part -> part.lines().size()).sum(),
        all);
  }

  private List<String> texts() {
    ledger.finish();
    return ledger.log().stream().map(FunctionLog::text).toList();
  }

  private long counted() {
    return ledger.counters().getOrDefault("parts", 0L);
  }

  @Test
  void aRetryShowsOnlyWhatTheFailedAttemptDidNot() {
    ledger.add(
        task("p", 0, false, part("group a", true, "a"), part("group b", false, "b", "oops")));
    ledger.add(task("p", 0, true, part("group a", true, "a"), part("group b", true, "b", "done")));
    assertThat(texts()).containsExactly("a", "b", "oops", "done");
    assertThat(counted()).isEqualTo(2);
  }

  @Test
  void aFailedTaskCountsNothing() {
    ledger.add(task("p", 0, false, part("group a", true), part("group b", false)));
    assertThat(ledger.counters()).isEmpty();
  }

  @Test
  void aSpeculativeCopyThatIsKilledLaterChangesNothing() {
    ledger.add(task("p", 0, true, part("group a", true, "a"), part("group b", true, "b")));
    ledger.add(task("p", 0, false, part("group a", false, "a")));
    assertThat(texts()).containsExactly("a", "b");
    assertThat(counted()).isEqualTo(2);
  }

  @Test
  void aRepeatedPassIsSilentEvenIfItsLinesDiffer() {
    ledger.add(task("p", 0, true, part("partition 0", true, "took 12 ms")));
    ledger.add(task("p", 0, true, part("partition 0", true, "took 9 ms")));
    assertThat(texts()).containsExactly("took 12 ms");
  }

  @Test
  void aRepeatedPassThatFailsShowsWhy() {
    ledger.add(task("p", 0, true, part("group a", true, "start")));
    ledger.add(task("p", 0, false, part("group a", false, "start", "disk full")));
    assertThat(texts()).containsExactly("start", "disk full");
  }

  @Test
  void aRepeatedPassShowsAWarningThatIsNew() {
    ledger.add(task("p", 0, true, part("group a", true, "start", "slow!")));
    ledger.add(task("p", 0, true, part("group a", true, "again", "slow!", "failed!")));
    assertThat(texts()).containsExactly("start", "slow!", "failed!");
  }

  @Test
  void aSumThatOverflowsNamesItsCounter() {
    for (int slot = 0; slot < 2; slot++) {
      Report task = task("p", slot, true, part("partition " + slot, true));
      ledger.add(
          new Report(task.origin(), task.work(), Map.of("big", Long.MAX_VALUE), "", 0, List.of()));
    }
    assertThatThrownBy(ledger::counters)
        .hasMessageStartingWith("counters: `big` does not fit a long.");
  }

  @Test
  void equalLinesOfOneRunOrOfTwoPartitionsAllShow() {
    ledger.add(task("p", 0, true, part("partition 0", true, "row", "row")));
    ledger.add(task("p", 1, true, part("partition 1", true, "row")));
    assertThat(texts()).hasSize(3);
  }

  @Test
  void aPartitionThatIsSampledAgainUnderAnotherNumberCountsOnce() {
    ledger.add(task("all", 0, true, part("partition 0", true, "small")));
    ledger.add(task("all", 1, true, part("partition 1", true, "large")));
    ledger.add(task("large only", 0, true, part("partition 0", true, "large")));
    assertThat(texts()).containsExactly("small", "large");
    assertThat(counted()).isEqualTo(2);
  }

  @Test
  void aPassThatALimitCutShortGivesWayToAWholeOne() {
    ledger.add(task("head", 0, true, part("group a", false, "a")));
    ledger.add(task("all", 0, true, part("group a", true, "a"), part("group b", true, "b")));
    assertThat(texts()).containsExactly("a", "b");
    assertThat(counted()).isEqualTo(2);
  }

  @Test
  void groupsThatACrossJoinRunsInSeveralTasksCountOnce() {
    ledger.add(task("p", 0, true, part("group a", true, "a")));
    ledger.add(task("p", 1, true, part("group a", true, "a")));
    assertThat(texts()).containsExactly("a");
    assertThat(counted()).isEqualTo(1);
  }

  @Test
  void anyMixOfPassesAndAttemptsInAnyOrderHasEachGroupOnce() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<String> groups =
          IntStream.rangeClosed(0, random.nextInt(12)).mapToObj(i -> "group " + i).toList();
      List<Report> reports = new ArrayList<>();
      for (int pass = random.nextInt(3); pass >= 0; pass--) {
        int tasks = 1 + random.nextInt(groups.size());
        for (int slot = 0; slot < tasks; slot++) {
          List<Report.PartLines> parts = new ArrayList<>();
          for (int i = slot; i < groups.size(); i += tasks) {
            parts.add(part(groups.get(i), true, groups.get(i)));
          }
          for (int copies = random.nextInt(3); copies >= 0; copies--) {
            reports.add(task("p" + pass, slot, true, parts.toArray(Report.PartLines[]::new)));
          }
          String broken = parts.get(random.nextInt(parts.size())).label();
          reports.add(task("p" + pass, slot, false, part(broken, false, broken)));
        }
      }
      Collections.shuffle(reports, random);
      ReportLedger mixed = new ReportLedger("query");
      reports.forEach(mixed::add);
      assertThat(mixed.log().stream().map(FunctionLog::text))
          .as("seed " + seed)
          .containsExactlyInAnyOrderElementsOf(groups);
      assertThat(mixed.counters()).as("seed " + seed).containsEntry("parts", (long) groups.size());
    }
  }

  private void flood() {
    for (int slot = 0; slot < 12; slot++) {
      String[] lines = Collections.nCopies(1_000, "line").toArray(String[]::new);
      ledger.add(task("p", slot, true, part("partition " + slot, true, lines)));
    }
  }

  @Test
  void aQuerySaysHowManyLinesItDroppedWithoutThoseThatWereRepeats() {
    flood();
    flood();
    assertThat(texts())
        .hasSize(10_001)
        .last()
        .asString()
        .startsWith("2,000 of the 12,000 lines of this query's functions were dropped.");
  }

  @Test
  void warningsAndAFailuresLinesPassTheCap() {
    flood();
    ledger.add(task("p", 20, true, part("partition 20", true, "plain", "careful!")));
    ledger.add(task("p", 21, false, part("partition 21", false, "about to fail")));
    assertThat(texts()).contains("careful!", "about to fail").doesNotContain("plain");
  }

  @Test
  void nothingInALineOrAKeyCanSteerTheTerminal() {
    ledger.add(task("p", 0, true, part("group k = a\nb", true, "\033[2J\tx\r\u202e")));
    assertThat(ledger.log().get(0)).hasToString("[group k = a\\nb] \\u001b[2J\tx\\r\\u202e");
  }
}
