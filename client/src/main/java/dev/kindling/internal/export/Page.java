package dev.kindling.internal.export;

import dev.kindling.frame.Row;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The rows of a spool that one query fetches: those from one place to another, in these files. */
record Page(long first, long last, long rows, Set<String> files) {
  /** The driver holds a result several times over, and its default heap is 1 GiB. */
  static final long BYTES = 48 << 20;

  private static final int MAX_FILES = 500;

  /** Joins runs of rows, each given as its first and last place, rows, bytes and file, in order. */
  static List<Page> of(List<Row> runs) {
    List<Page> pages = new ArrayList<>();
    for (int next = 0; next < runs.size(); ) {
      long first = number(runs.get(next), 0);
      long last;
      long rows = 0;
      long bytes = 0;
      Set<String> files = new LinkedHashSet<>();
      do {
        Row run = runs.get(next++);
        last = number(run, 1);
        rows += number(run, 2);
        bytes += number(run, 3);
        files.add(String.valueOf(run.get(4)));
      } while (next < runs.size()
          && bytes + number(runs.get(next), 3) <= BYTES
          && files.size() < MAX_FILES);
      pages.add(new Page(first, last, rows, files));
    }
    return pages;
  }

  private static long number(Row run, int position) {
    return (Long) Objects.requireNonNull(run.get(position));
  }
}
