package dev.kindling.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.internal.vector.Frames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TaskLogTest {
  private static final Report.Origin ORIGIN = new Report.Origin("step", "pass", "slot", false);

  private final TaskLog log = new TaskLog("partition 7");

  @AfterEach
  void leave() {
    log.leave();
  }

  private static PartLog run(TaskLog task, String key) {
    task.end();
    PartLog part = task.part(key.hashCode(), Frames.unwrap(Frame.row("k", key)));
    task.begin(part);
    task.enter();
    return part;
  }

  /** What the client would get, as text. */
  private static List<String> sent(TaskLog task) {
    task.end();
    task.leave();
    List<String> lines = new ArrayList<>();
    Report report = Report.decode(task.close(ORIGIN, true).orElseThrow().encode());
    for (Report.PartLines part : report.parts()) {
      part.lines()
          .forEach(line -> lines.add(part.label() + "|" + line.channel() + "|" + line.text()));
    }
    return lines;
  }

  @Test
  void aFunctionThatSaysNothingSendsNothing() {
    run(log, "a");
    log.end();
    assertThat(log.close(ORIGIN, true)).isEmpty();
  }

  @Test
  void eachLineHasItsGroupAndItsChannel() {
    run(log, "a").warn("few rows");
    System.out.println("größe");
    run(log, "b");
    System.err.println("second");
    Logger.getLogger("acme").info("third");
    assertThat(sent(log))
        .containsExactly(
            "group k = a|WARNING|few rows",
            "group k = a|STDOUT|größe",
            "group k = b|STDERR|second",
            "group k = b|LOGGER|INFO acme: third");
  }

  @Test
  void aLineWithNoEndStaysWithItsGroup() {
    run(log, "a");
    System.out.print("half");
    run(log, "b");
    System.out.print("one\r\ntwo\n");
    assertThat(sent(log))
        .containsExactly(
            "group k = a|STDOUT|half", "group k = b|STDOUT|one", "group k = b|STDOUT|two");
  }

  @Test
  void whatSparkPrintsBetweenCallsIsLeftOut() {
    run(log, "a");
    Runnable resume = OutputRouter.suspend();
    System.out.println("an operator below");
    resume.run();
    System.out.println("mine");
    log.leave();
    System.out.println("an operator above");
    assertThat(sent(log)).containsExactly("group k = a|STDOUT|mine");
  }

  @Test
  void tasksThatPrintPiecesAtOnceKeepTheirOwn() throws Exception {
    ExecutorService slots = Executors.newFixedThreadPool(2);
    CyclicBarrier turn = new CyclicBarrier(2);
    List<Future<List<String>>> tasks = new ArrayList<>();
    for (String key : List.of("a", "b")) {
      tasks.add(
          slots.submit(
              () -> {
                TaskLog task = new TaskLog("partition");
                run(task, key);
                for (int i = 0; i < 3; i++) {
                  System.out.print(key);
                  turn.await();
                }
                return sent(task);
              }));
    }
    slots.shutdown();
    assertThat(tasks.get(0).get()).containsExactly("group k = a|STDOUT|aaa");
    assertThat(tasks.get(1).get()).containsExactly("group k = b|STDOUT|bbb");
  }

  @Test
  void aThreadThatTheFunctionStartsAndJoinsIsHeard() throws Exception {
    run(log, "a");
    Thread helper = new Thread(() -> System.out.println("helped"));
    helper.start();
    helper.join();
    assertThat(sent(log)).containsExactly("group k = a|STDOUT|helped");
  }

  @Test
  void aPoolThatOutlivesTheTaskIsNotHeard() throws Exception {
    ExecutorService shared = Executors.newSingleThreadExecutor();
    try {
      run(log, "a");
      shared.submit(() -> System.out.println("perhaps another task's")).get();
      assertThat(sent(log)).singleElement().asString().contains("NOTICE", "outlived");
    } finally {
      shared.shutdown();
    }
  }

  @Test
  void aFloodKeepsItsFirstLinesItsLastLinesAndItsWarnings() {
    PartLog part = run(log, "a");
    for (int i = 0; i < 13_000; i++) {
      part.print(Channel.STDOUT, "line " + i);
      if (i == 11_000) {
        part.warn("in the middle");
      }
    }
    assertThat(sent(log))
        .hasSize(10_002)
        .containsSequence(
            "group k = a|STDOUT|line 9899",
            "group k = a|WARNING|in the middle",
            "partition 7|NOTICE|3000 lines of this task were dropped",
            "group k = a|STDOUT|line 12900")
        .endsWith("group k = a|STDOUT|line 12999");
  }

  @Test
  void longLinesUseUpTheTasksAllowanceSooner() {
    PartLog part = run(log, "a");
    IntStream.range(0, 1_000).forEach(i -> part.print(Channel.STDOUT, "x".repeat(2_000)));
    assertThat(sent(log)).hasSize(200 + 1 + 100);
  }

  @Test
  void aHugeLineIsCutBetweenCharacters() {
    List<String> lines = new ArrayList<>();
    new LineSplitter(lines::add).write(("€".repeat(1_000) + "\n").getBytes(UTF_8));
    assertThat(lines).containsExactly("€".repeat(667) + "... (999 more bytes)");
  }

  @Test
  void aFailureGetsTheLastLinesOfItsOwnGroup() {
    run(log, "a").print(Channel.STDOUT, "earlier");
    run(log, "b").print(Channel.STDOUT, "loading");
    System.out.print("no end");
    assertThat(log.lastLines()).containsExactly("loading", "no end");
  }

  @Test
  void anyThreadMayCount() {
    PartLog part = run(log, "a");
    IntStream.range(0, 10_000).parallel().forEach(i -> part.count("rows", 2));
    assertThat(log.close(ORIGIN, true).orElseThrow().counters()).isEqualTo(Map.of("rows", 20_000L));
  }

  @Test
  void tooManyCountersFailNoPartAndAreReported() {
    PartLog part = run(log, "a");
    IntStream.rangeClosed(0, 1_000).forEach(i -> part.count("id" + i, 1));
    assertThat(log.close(ORIGIN, true).orElseThrow().miscounted())
        .isEqualTo("a task used more than 1000 names, such as `id1000`.");
  }
}
