package dev.kindling.internal.read;

import dev.kindling.internal.wire.SqlFragments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Spark's options say of a CSV file's punctuation, applied to one line at a time. */
record CsvDialect(String delimiter, String quote, String escape) {
  static CsvDialect of(Map<String, String> options) {
    String quote = options.getOrDefault("quote", "\"");
    return new CsvDialect(
        options.getOrDefault("sep", options.getOrDefault("delimiter", ",")).replace("\\t", "\t"),
        quote.isEmpty() ? "\0" : quote,
        options.getOrDefault("escape", "\""));
  }

  /** SQL for a line without its escaped quotes, so that each one left opens or closes a cell. */
  String withoutEscapedQuotes(String line) {
    String rest = line;
    if (!escape.isEmpty() && !escape.equals(quote)) {
      rest = remove(remove(rest, escape + escape), escape + quote);
    }
    return remove(rest, quote + quote);
  }

  /**
   * SQL for whether a line leaves a quoted cell open, or closes one. An inch mark in a cell does
   * neither.
   */
  String opensOrClosesACell(String line) {
    String bare = withoutEscapedQuotes(line);
    String inside =
        "(?<!^|%2$s)%1$s(?!\\s*($|%2$s))".formatted(Pattern.quote(quote), Pattern.quote(delimiter));
    return isOdd(bare)
        + " AND "
        + isOdd("regexp_replace(" + bare + ", " + SqlFragments.string(inside) + ", '')");
  }

  /** SQL for whether a line's last quote begins a cell, and cannot be the end of one. */
  String surelyOpensACell(String line) {
    String opener =
        "(^|%2$s)%1$s(?!\\s*($|%2$s))[^%1$s]*+$"
            .formatted(Pattern.quote(quote), Pattern.quote(delimiter));
    return "regexp_like(" + withoutEscapedQuotes(line) + ", " + SqlFragments.string(opener) + ")";
  }

  private String isOdd(String text) {
    return "(length(%s) - length(%s)) %% 2 = 1".formatted(text, remove(text, quote));
  }

  private static String remove(String text, String part) {
    return "replace(" + text + ", " + SqlFragments.string(part) + ")";
  }

  /**
   * Whether the last quote of a file opens a cell.
   *
   * @param line the last that has a quote, without its escaped ones
   * @param odd whether an odd number of lines open or close a cell. An inch mark at the end of a
   *     cell counts too, so this decides only where the quote's place does not.
   */
  boolean endsInOpenQuote(String line, boolean odd) {
    int at = line.lastIndexOf(quote);
    String before = line.substring(0, at);
    String after = line.substring(at + quote.length());
    boolean mayClose =
        after.isBlank()
            || after.startsWith(delimiter)
            || after.replaceFirst("^ +", "").startsWith(delimiter);
    return (before.isEmpty() || before.endsWith(delimiter)) && (odd || !mayClose);
  }

  /** The cells of a header, each with its quotes. */
  List<String> cells(String line) {
    Matcher cell =
        Pattern.compile(
                "((?:%1$s.*?%1$s)*.*?)(%2$s|\\z)"
                    .formatted(Pattern.quote(quote), Pattern.quote(delimiter)),
                Pattern.DOTALL)
            .matcher(line);
    List<String> cells = new ArrayList<>();
    do {
      cell.find();
      cells.add(cell.group(1));
    } while (!cell.group(2).isEmpty());
    return cells;
  }

  boolean isQuoted(String cell) {
    return cell.length() > quote.length() && cell.startsWith(quote) && cell.endsWith(quote);
  }

  /** The name in a header's cell. */
  String name(String cell) {
    String text = cell.strip();
    return isQuoted(text)
        ? text.substring(quote.length(), text.length() - quote.length())
            .replace(escape + quote, quote)
            .strip()
        : text;
  }

  /** Whether a header's writer quotes all text, as R does, and not only what needs it. */
  boolean quotesAllText(List<String> header) {
    return header.stream().allMatch(this::isQuoted)
        && header.stream()
            .map(this::name)
            .anyMatch(name -> !name.contains(delimiter) && !name.contains(quote));
  }
}
