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
  static final int FIRST_LINES = 1_900;
  static final int LAST_LINES = 100;
  static final int WARNINGS = 1_000;

  /** The most characters of the first lines, and of the warnings. */
  static final int CHARS = 200_000;

  /** {@code helper} is the thread that printed it, unless that was the task's own. */
  record Entry(
      long number, PartLog.Label part, Channel channel, String text, @Nullable Thread helper) {}

  private final Allowance firstLines = new Allowance(FIRST_LINES);
  private final Allowance warnings = new Allowance(WARNINGS);
  private final List<Entry> first = new ArrayList<>();
  private final Deque<Entry> last = new ArrayDeque<>();
  private long offered;

  private static final class Allowance {
    private long lines;
    private long chars = CHARS;

    Allowance(int lines) {
      this.lines = lines;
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
