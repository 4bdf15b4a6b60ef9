package dev.kindling.internal.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines that one task sends: its first ones, its last ones, and its first warnings, which no
 * flood of other lines can push out. Not thread-safe.
 */
final class KeptLines {
  /** Spark often packs all groups into one task, which may therefore say as much as a query. */
  private static final int FIRST_LINES = 9_900;

  private static final int LAST_LINES = 100;
  private static final int WARNINGS = 2_000;

  /**
   * A task's result of over 1 MiB would count, with its lines, towards the driver's maxResultSize.
   */
  private static final int FIRST_CHARS = 400_000;

  private static final int WARNING_CHARS = 200_000;

  /** {@code helper} is the thread that printed it, unless that was the task's own. */
  record Entry(
      long number, PartLog.Label part, Channel channel, String text, @Nullable Thread helper) {}

  private final Allowance firstLines = new Allowance(FIRST_LINES, FIRST_CHARS);
  private final Allowance warnings = new Allowance(WARNINGS, WARNING_CHARS);
  private final List<Entry> first = new ArrayList<>();
  private final Deque<Entry> last = new ArrayDeque<>();
  private long offered;

  private static final class Allowance {
    private long lines;
    private long chars;

    Allowance(int lines, int chars) {
      this.lines = lines;
      this.chars = chars;
    }

    boolean take(String text) {
      lines--;
      chars -= text.length();
      return lines >= 0 && chars >= 0;
    }
  }

  void add(PartLog.Label part, Channel channel, String text, @Nullable Thread helper) {
    Entry entry = new Entry(offered++, part, channel, text, helper);
    if ((channel == Channel.WARNING ? warnings : firstLines).take(text)) {
      first.add(entry);
    } else {
      last.add(entry);
      if (last.size() > LAST_LINES) {
        last.remove();
      }
    }
  }

  /** How many lines there were, kept or not. */
  long offered() {
    return offered;
  }

  /** The lines that were kept, in the order in which they came. */
  List<Entry> entries() {
    List<Entry> all = new ArrayList<>(first);
    all.addAll(last);
    all.sort(Comparator.comparingLong(Entry::number));
    return all;
  }

  /** The line before which the last dropped one stood, or null if none was dropped. */
  @Nullable Entry afterGap() {
    return offered > first.size() + last.size() ? last.peek() : null;
  }
}
