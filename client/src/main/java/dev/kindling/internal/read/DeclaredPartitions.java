package dev.kindling.internal.read;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;

/** Refuses a schema to which Spark would cut the value in a partition's name. */
final class DeclaredPartitions {
  private DeclaredPartitions() {}

  /** A value that is no number, or too large for its type, is an error of Spark's own. */
  static void requireFit(FileReads.Files files, Schema declared) {
    List<Field> narrow =
        declared.fields().stream()
            .filter(
                field -> field.type() == Simple.DATE || field.type() instanceof DataType.Decimal)
            .toList();
    if (narrow.isEmpty()) {
      return;
    }
    Schema guessed = files.partitionColumns();
    for (Field column : narrow) {
      if (NestedValues.field(guessed, column.name())
          .filter(found -> !found.type().equals(column.type()))
          .isEmpty()) {
        continue;
      }
      String name = Identifiers.inSql(column.name());
      SqlRelation misfits =
          FileReads.folderNames(column.name(), files.given(), files.paths())
              .where(
                  "%s IS NOT NULL AND %s IS NULL"
                      .formatted(name, CsvCells.exact(name, column.type())));
      FileReads.anyFile(files.session(), misfits)
          .ifPresent(
              file -> {
                throw new IllegalArgumentException(
                    "%s: column `%s` is %s, which cannot hold the value in its folder's name.\n  Declare another type."
                        .formatted(file, column.name(), column.type()));
              });
    }
  }
}
