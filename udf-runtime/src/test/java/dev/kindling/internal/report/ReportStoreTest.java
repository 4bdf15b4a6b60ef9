package dev.kindling.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ReportStoreTest {
  private final AtomicLong nanos = new AtomicLong();
  private final ReportStore store = new ReportStore(nanos::get);

  private Report add(String query, boolean succeeded, int lines) {
    Report.Line line = new Report.Line(Channel.STDOUT, "x".repeat(2_000));
    Report report =
        new Report(
            new Report.Origin("step", "pass", "slot", false),
            new Report.Work(succeeded, 1, false, 0),
            Map.of("n", 1L),
            "",
            lines,
            List.of(
                new Report.PartLines(0, "partition 0", true, Collections.nCopies(lines, line))));
    store.add(ReportStore.parcel(query, report));
    return report;
  }

  private ReportPage page(String query, long received, String... finished) {
    return ReportPage.parse(store.page("reader of " + query, query, received, List.of(finished)))
        .orElseThrow();
  }

  @Test
  void aQueryGetsOnlyItsOwnReports() {
    Report mine = add("a", true, 1);
    add("b", true, 2);
    assertThat(page("a", 0).reports()).containsExactly(mine);
  }

  @Test
  void aReportIsGivenAgainUntilTheClientHasIt() {
    Report first = add("a", true, 1);
    assertThat(page("a", 0).reports()).containsExactly(first);
    Report second = add("a", true, 2);
    assertThat(page("a", 0).reports()).containsExactly(first, second);
    assertThat(page("a", 1)).isEqualTo(new ReportPage(1, false, List.of(second)));
  }

  @Test
  void aFinishedQueryIsForgotten() {
    add("a", true, 1);
    page("b", 0, "a");
    assertThat(page("a", 0).reports()).isEmpty();
  }

  @Test
  void theEndOfAConnectionDropsItsQueriesAndNoOthers() {
    add("a", true, 1);
    Report kept = add("b", true, 1);
    page("a", 0);
    page("b", 0);
    store.forget("reader of a");
    assertThat(page("a", 0).reports()).isEmpty();
    assertThat(page("b", 0).reports()).containsExactly(kept);
  }

  @Test
  void reportsThatNobodyAsksForExpire() {
    add("a", true, 1);
    nanos.addAndGet(ReportStore.IDLE_LIMIT.toNanos() + 1);
    page("b", 0);
    assertThat(page("a", 0).reports()).isEmpty();
  }

  @Test
  void pastItsBytesAQueryKeepsItsCountsAndTheLinesOfAFailure() {
    for (int task = 0; task < 100; task++) {
      add("a", true, 100);
    }
    Report failed = add("a", false, 1);
    List<Report> all = new ArrayList<>();
    ReportPage page;
    do {
      page = page("a", all.size());
      all.addAll(page.reports());
    } while (page.hasMore());
    assertThat(all).hasSize(101).endsWith(failed).allMatch(report -> !report.counters().isEmpty());
    assertThat(all.get(99).parts()).isEmpty();
  }

  @Test
  void anotherColumnsNameIsNoPage() {
    assertThat(ReportPage.parse("id")).isEmpty();
  }
}
