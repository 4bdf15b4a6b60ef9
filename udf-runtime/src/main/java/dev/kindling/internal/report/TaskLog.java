package dev.kindling.internal.report;

import dev.kindling.internal.vector.StructVector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All that one function says in one task. The task engine tells it which part is running, and when
 * its thread is in the function's code.
 *
 * <p>The thread that runs the function calls {@link #begin}, {@link #end}, {@link #enter} and
 * {@link #leave}. The rest is thread-safe.
 */
public final class TaskLog {
  private static final int COUNTERS = 1_000;
  private static final int LAST_LINES = 20;

  /** A pool that has been shut down needs a moment until its threads are gone. */
  private static final Duration HELPER_WAIT = Duration.ofSeconds(1);

  private final String name;
  private final KeptLines lines = new KeptLines();
  private final Map<String, Long> counters = new HashMap<>();
  private @Nullable PartLog current;
  private @Nullable Thread thread;
  private @Nullable Object[] cell = new Object[1];
  private String miscounted = "";
  private boolean grouped;
  private long partsEnded;
  private long groupIds;

  /** {@code name} labels the lines that belong to no group, as in "partition 3". */
  public TaskLog(String name) {
    this.name = name;
  }

  /**
   * The log of a part that is about to run, or has been read ahead.
   *
   * @param id the same for this part in every run of the plan
   * @param key the one row of a group's key; null or no columns for a partition
   */
  public PartLog part(long id, @Nullable StructVector key) {
    return new PartLog(this, id, key != null && key.schema().size() > 0 ? key : null);
  }

  /** Makes a part the current one. The one before it must have been ended. */
  public synchronized void begin(PartLog part) {
    grouped = part.isGroup();
    groupIds += part.id;
    current = part;
  }

  /** Says that the current part, if there is one, has run to its end. */
  public synchronized void end() {
    if (current != null) {
      current.close(true);
      current = null;
      partsEnded++;
    }
  }

  /** The part that is running, for a runner whose function's output comes by another way. */
  public synchronized PartLog current() {
    return Objects.requireNonNull(current, "no part is running");
  }

  /** From now on, what this thread prints belongs to the current part. */
  public void enter() {
    if (!runsOn(Thread.currentThread())) {
      thread = Thread.currentThread();
      cell = OutputRouter.cell();
    }
    cell[0] = current == null ? null : current.binding;
  }

  /** From now on, what this thread prints is not the function's. */
  public void leave() {
    cell[0] = null;
  }

  @SuppressWarnings("ReferenceEquality") // A thread is equal only to itself.
  boolean runsOn(Thread other) {
    return thread == other;
  }

  String name() {
    return name;
  }

  synchronized void add(PartLog.Label part, Channel channel, String text, @Nullable Thread helper) {
    lines.add(part, channel, text, helper);
  }

  /** This never throws: which part met a limit would depend on how Spark packs parts into tasks. */
  synchronized void count(String counter, long amount) {
    if (counters.size() >= COUNTERS && !counters.containsKey(counter)) {
      miscounted = "a task used more than " + COUNTERS + " names, such as `" + counter + "`.";
      return;
    }
    try {
      counters.merge(counter, amount, Math::addExact);
    } catch (ArithmeticException e) {
      miscounted = "`" + counter + "` does not fit a long.";
    }
  }

  /** The last lines of the current part, for the report of its failure. */
  public synchronized List<String> lastLines() {
    if (current == null) {
      return List.of();
    }
    current.flush();
    PartLog.Label part = current.label();
    List<String> texts = new ArrayList<>();
    for (KeptLines.Entry entry : lines.entries()) {
      if (entry.part().equals(part) && !isStray(entry)) {
        texts.add(entry.text());
      }
    }
    return List.copyOf(texts.subList(Math.max(0, texts.size() - LAST_LINES), texts.size()));
  }

  /** Ends the log, and gives its report unless the function has said nothing. */
  public Optional<Report> close(Report.Origin origin, boolean succeeded) {
    List<KeptLines.Entry> entries;
    synchronized (this) {
      if (current != null) {
        current.close(false);
        current = null;
      }
      if (lines.offered() == 0 && counters.isEmpty()) {
        return Optional.empty();
      }
      entries = lines.entries();
    }
    awaitHelpers(entries);
    synchronized (this) {
      List<KeptLines.Entry> own = entries.stream().filter(entry -> !isStray(entry)).toList();
      int strays = entries.size() - own.size();
      List<Report.PartLines> parts = new ArrayList<>();
      for (KeptLines.Entry entry : own) {
        if (entry.equals(lines.afterGap())) {
          long dropped = lines.offered() - entries.size();
          append(
              parts,
              wholeTask(entry),
              Channel.NOTICE,
              dropped + " lines of this task were dropped");
        }
        append(parts, entry.part(), entry.channel(), entry.text());
      }
      if (strays > 0) {
        append(
            parts,
            wholeTask(entries.get(entries.size() - 1)),
            Channel.NOTICE,
            "lines of threads that outlived this task are only in the executor's log");
      }
      Report.Work work = new Report.Work(succeeded, partsEnded, grouped, groupIds);
      return Optional.of(
          new Report(
              origin, work, Map.copyOf(counters), miscounted, lines.offered() - strays, parts));
    }
  }

  /** The label of a notice, which is about the task and not about the group beside it. */
  private PartLog.Label wholeTask(KeptLines.Entry beside) {
    return new PartLog.Label(beside.part().id, name, beside.part().ended);
  }

  private static void append(
      List<Report.PartLines> parts, PartLog.Label part, Channel channel, String text) {
    Report.PartLines last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
    if (last == null || last.id() != part.id || !last.label().equals(part.text)) {
      last = new Report.PartLines(part.id, part.text, part.ended, new ArrayList<>());
      parts.add(last);
    }
    last.lines().add(new Report.Line(channel, text));
  }

  /** A thread that outlives the task may be a pool's, and its lines those of other tasks. */
  private static boolean isStray(KeptLines.Entry entry) {
    return entry.helper() != null && entry.helper().isAlive();
  }

  private static void awaitHelpers(List<KeptLines.Entry> entries) {
    long deadline = System.nanoTime() + HELPER_WAIT.toNanos();
    try {
      for (KeptLines.Entry entry : entries) {
        if (entry.helper() != null) {
          TimeUnit.NANOSECONDS.timedJoin(entry.helper(), deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
