package dev.kindling.internal.read;

import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a partitioned folder's files do not tell. Spark guesses the partition columns' types from
 * the folders' names, so that {@code k=007} is 7, and with no rows there is no file at all. Users
 * keep this note with their data, so every later release must read it.
 *
 * @param files their format
 * @param zone the one in which the names spell timestamps
 * @param all the columns, of which the last {@code levels} are the partitions'
 */
public record PartitionNote(String files, String zone, int levels, Schema all) {
  private static final Pattern TEXT =
      Pattern.compile(
          "format: 1\\Rfiles: (\\V+)\\Rzone: (\\V+)\\Rlevels: (\\d{1,4})\\Rcolumns: (.+?)\\R?",
          Pattern.DOTALL);

  public static PartitionNote parse(String text, String folder) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the file _kindling_partitions of %s is damaged, or comes from a later release.\n  Upgrade Kindling, or remove the file to let Spark guess the partition columns' types."
              .formatted(folder));
    }
    return new PartitionNote(
        parts.group(1),
        parts.group(2),
        Integer.parseInt(parts.group(3)),
        Schema.parse(parts.group(4)));
  }

  /** The partition columns. */
  public Schema columns() {
    List<Field> fields = all.fields();
    return Schema.of(fields.subList(Math.max(0, fields.size() - levels), fields.size()));
  }

  public String text() {
    return "format: 1\nfiles: "
        + files
        + "\nzone: "
        + zone
        + "\nlevels: "
        + levels
        + "\ncolumns: "
        + all
        + "\n";
  }
}
