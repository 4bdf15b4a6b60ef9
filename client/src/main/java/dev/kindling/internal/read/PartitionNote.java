package dev.kindling.internal.read;

import dev.kindling.frame.Schema;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The types of a folder's partition columns, which Spark would guess from the folders' names: to
 * it, {@code k=007} is 7. Users keep this file with their data, so every later release must read
 * it.
 *
 * @param zone the one in which the names spell timestamps
 */
public record PartitionNote(Schema columns, String zone) {
  private static final Pattern TEXT =
      Pattern.compile("format: 1\\Rzone: (\\V+)\\Rcolumns: (.+?)\\R?", Pattern.DOTALL);

  public static PartitionNote parse(String text, String folder) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the file _kindling_partitions of %s is damaged, or comes from a later release.\n  Upgrade Kindling, or remove the file to let Spark guess the partition columns' types."
              .formatted(folder));
    }
    return new PartitionNote(Schema.parse(parts.group(2)), parts.group(1));
  }

  public String text() {
    return "format: 1\nzone: " + zone + "\ncolumns: " + columns + "\n";
  }
}
