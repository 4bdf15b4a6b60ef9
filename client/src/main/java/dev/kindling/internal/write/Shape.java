package dev.kindling.internal.write;

import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a target will look like after a write, and so what the write must store.
 *
 * @param partitioning as in {@link Existing}
 * @param redefines whether the columns or the partitioning of an existing target change
 */
record Shape(WriteMode mode, StoredColumns columns, List<String> partitioning, boolean redefines) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Pattern TRANSFORM =
      Pattern.compile("\\w+\\((?:\\d+, *)?(?:`((?:[^`]|``)+)`|([^.,)]+)).*", Pattern.DOTALL);

  /**
   * Settles a request against the target, or against none.
   *
   * @param dynamic whether Spark's own setting asks an overwrite to keep the other partitions
   */
  static Shape of(WriteRequest request, Schema rows, @Nullable Existing target, boolean dynamic) {
    StoredColumns given = StoredColumns.of(rows);
    List<String> asked = request.partitionBy();
    List<String> current =
        target != null ? target.partitioning() : asked != null ? asked : List.of();
    WriteMode mode = request.mode();
    if (mode == WriteMode.OVERWRITE && dynamic && !current.isEmpty() && !request.replacesWhere()) {
      mode = WriteMode.OVERWRITE_PARTITIONS;
    }
    if (mode == WriteMode.OVERWRITE_PARTITIONS && current.isEmpty()) {
      throw new IllegalArgumentException(
          target == null
              ? "the target does not exist yet, so name its partition columns with partitionBy(...)."
              : "the target has no partitions, so all of it would be replaced.\n  Use overwrite() if that is meant.");
    }
    if (target == null) {
      return new Shape(mode, unique(given, request), current, false);
    }
    if (mode == WriteMode.OVERWRITE && !request.replacesWhere()) {
      StoredColumns columns = given.replacing(target);
      List<String> partitioning =
          asked == null
              ? surviving(target, columns)
              : asked.stream().map(name -> columns.find(name).orElseThrow().name()).toList();
      boolean same =
          partitioning.equals(current)
              && (columns.areThoseOf(target) || columns.withLast(partitioning).areThoseOf(target));
      for (Field old : target.schema().fields()) {
        columns
            .find(old.name())
            .filter(column -> !column.kept())
            .ifPresent(
                column ->
                    LOG.warn(
                        "Column `{}` of the target changes from {} to {}.",
                        old.name(),
                        old.type(),
                        column.type()));
      }
      return new Shape(mode, columns, partitioning, !same);
    }
    if (asked != null && !String.join("\0", asked).equalsIgnoreCase(String.join("\0", current))) {
      throw new IllegalArgumentException(
          "partitionBy differs from the target's partitioning.\n  target: %s\n  given: %s\n  Leave partitionBy out."
              .formatted(Names.list(current), Names.list(asked)));
    }
    // Other formats have rules of their own for a column that is left out: a default, or null.
    boolean flexible = !Formats.isPlainFiles(target.format());
    StoredColumns columns =
        given.into(
            target, flexible, flexible && request.isOn("mergeSchema") && mode != WriteMode.UPSERT);
    return new Shape(mode, unique(columns, request), current, false);
  }

  private static StoredColumns unique(StoredColumns columns, WriteRequest request) {
    return request.mode() == WriteMode.UPSERT ? columns.uniqueBy(request.keys()) : columns;
  }

  /** The target's partitioning, less what rests on a column that the new rows lack. */
  private static List<String> surviving(Existing target, StoredColumns columns) {
    List<String> kept = new ArrayList<>();
    for (String part : target.partitioning()) {
      Matcher transform = TRANSFORM.matcher(part);
      String column = part;
      if (!target.schema().has(part) && transform.matches()) {
        column =
            transform.group(1) != null ? transform.group(1).replace("``", "`") : transform.group(2);
      }
      if (columns.find(column).isPresent()) {
        kept.add(part);
      } else {
        LOG.warn(
            "The new rows have no column `{}`, so the target is no longer partitioned by it.",
            column);
      }
    }
    return kept;
  }

  /** The partition columns themselves, without transforms. */
  List<String> partitionColumns() {
    return partitioning.stream().filter(columns.names()::contains).toList();
  }

  Shape withColumns(StoredColumns changed) {
    return new Shape(mode, changed, partitioning, redefines);
  }

  Shape within(FormatLimits limits) {
    return withColumns(columns.within(limits, partitionColumns()));
  }
}
