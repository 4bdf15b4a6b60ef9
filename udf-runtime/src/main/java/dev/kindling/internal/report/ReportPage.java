package dev.kindling.internal.report;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * The driver's answer to one request for a query's reports.
 *
 * @param first the number of its first report, from 0
 * @param hasMore whether others are waiting behind these
 */
public record ReportPage(long first, boolean hasMore, List<Report> reports) {
  private static final String MARK = "kindling.reports";

  static String format(long first, boolean hasMore, String reports) {
    return MARK + " " + first + " " + hasMore + " " + reports;
  }

  /** The page, or nothing if the text is none, as from a server that keeps no reports. */
  public static Optional<ReportPage> parse(String text) {
    List<String> words = Arrays.asList(text.strip().split(" ", -1));
    if (words.size() < 3 || !words.get(0).equals(MARK)) {
      return Optional.empty();
    }
    return Optional.of(
        new ReportPage(
            Long.parseLong(words.get(1)),
            Boolean.parseBoolean(words.get(2)),
            words.stream().skip(3).map(Base64.getDecoder()::decode).map(Report::decode).toList()));
  }
}
