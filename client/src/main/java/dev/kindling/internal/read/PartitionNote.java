package dev.kindling.internal.read;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.wire.NestedValues;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

  /**
   * The note that serves for all of these, or null if there is none.
   *
   * @param declared the user's schema, whose types count before any note's
   */
  public static @Nullable PartitionNote common(
      List<String> texts, String folder, @Nullable Schema declared) {
    List<PartitionNote> notes = texts.stream().map(text -> parse(text, folder)).toList();
    for (PartitionNote note : notes) {
      PartitionNote first = notes.get(0);
      if (!note.undeclared(declared).equals(first.undeclared(declared))) {
        throw new IllegalArgumentException(
            "%s: its folders were written with different partition columns.\n  one: %s\n  another: %s\n  Take the folders one at a time. A read may also choose their types, with schema(...)."
                .formatted(folder, first.columns(), note.columns()));
      }
      if (!note.zone.equals(first.zone)
          && note.columns().fields().stream().anyMatch(field -> field.type() == Simple.TIMESTAMP)) {
        throw new IllegalArgumentException(
            "%s: its partitions spell their timestamps in both %s and %s.\n  Take the folders one at a time."
                .formatted(folder, first.zone, note.zone));
      }
    }
    return notes.isEmpty() ? null : notes.get(0);
  }

  private List<Field> undeclared(@Nullable Schema declared) {
    return columns().fields().stream()
        .filter(field -> declared == null || NestedValues.field(declared, field.name()).isEmpty())
        .toList();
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
