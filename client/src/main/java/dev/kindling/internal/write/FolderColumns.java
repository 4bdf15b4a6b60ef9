package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.FolderFacts.Kind;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.read.PartitionNote;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that rows must have to be added to a folder of plain files.
 *
 * @param given the user's options, and those that the folder keeps
 */
record FolderColumns(
    WriteRun run,
    FolderFacts facts,
    String format,
    Map<String, String> given,
    @Nullable PartitionNote note,
    @Nullable TextNote written) {
  /** The columns of the files that are there. Text has no types, so there the rows' own count. */
  Schema find() {
    if (facts.kind() == Kind.NO_DATA && note != null && !facts.partitionNotes().own().isEmpty()) {
      return note.all();
    }
    Schema rows = run.schema();
    List<String> paths = List.of(FileReads.literal(facts.path()));
    boolean named =
        !List.of("json", "xml", "text").contains(format)
            && (!format.equals("csv")
                || Boolean.parseBoolean(Writes.options(given, format).get("header")));
    // Without this, Spark would read every file of these formats to guess at their columns.
    Schema found =
        run.session
            .describe(
                SqlRelation.read(
                        named ? format : "text",
                        null,
                        FileReads.forHeader(FormatOptions.forReading(format, given), paths),
                        paths)
                    .plan())
            .schema();
    List<String> keys = format.equals("json") ? jsonKeys(paths) : List.of();
    List<Field> data = new ArrayList<>();
    for (Field field : named ? found.fields() : withoutHeader()) {
      if (facts.partitionColumns().stream().noneMatch(field.name()::equalsIgnoreCase)) {
        DataType own = NestedValues.field(rows, field.name()).orElse(field).type();
        String name =
            keys.contains(field.name())
                ? field.name()
                : keys.stream()
                    .filter(field.name()::equalsIgnoreCase)
                    .findFirst()
                    .orElse(field.name());
        data.add(new Field(name, format.equals("csv") ? own : field.type()));
      }
    }
    for (String name : facts.partitionColumns()) {
      data.add(
          new Field(
              name,
              partitionType(
                  name, NestedValues.field(found, name).map(Field::type).orElse(Simple.STRING))));
    }
    return Schema.of(data);
  }

  /** The columns of files that name none: those of the note, or else the rows' own. */
  private List<Field> withoutHeader() {
    return written == null || written.columns().isEmpty()
        ? run.schema().fields()
        : written.columns().stream().map(name -> new Field(name, Simple.STRING)).toList();
  }

  /** How the first lines spell their fields. To JSON's readers, another case is another field. */
  private List<String> jsonKeys(List<String> paths) {
    Schema line = Schema.of(new Field("__kindling_line", Simple.STRING));
    SqlRelation keys =
        SqlRelation.read("text", line, FormatOptions.without(given, "encoding"), paths)
            .limit(100)
            .select(
                List.of(new Action.SqlColumn("key", "explode(json_object_keys(__kindling_line))")));
    return run.session.collect(keys.plan()).column(0).values().stream()
        .map(String::valueOf)
        .toList();
  }

  /** With no note, Spark's guess from the folders' names gives way to a type that holds it. */
  private DataType partitionType(String name, DataType guessed) {
    Optional<Field> noted =
        note == null ? Optional.empty() : NestedValues.field(note.columns(), name);
    if (noted.isPresent()) {
      return noted.get().type();
    }
    DataType own = NestedValues.field(run.schema(), name).map(Field::type).orElse(guessed);
    boolean holds =
        own == Simple.STRING
            || Conversions.alwaysFits(guessed, own)
            || (mayBeGuessedAs(own, guessed)
                && new FolderProbe(run.session, facts.path(), given)
                    .misspelled(new Field(name, own))
                    .isEmpty());
    return holds ? own : guessed;
  }

  /** The types that Spark never guesses, each with what it takes their values for. */
  private static boolean mayBeGuessedAs(DataType type, DataType guessed) {
    return (guessed == Simple.DOUBLE && (type == Simple.FLOAT || type instanceof DataType.Decimal))
        || (guessed == Simple.STRING && type == Simple.BOOLEAN)
        || (guessed == Simple.TIMESTAMP && type == Simple.TIMESTAMP_NTZ);
  }
}
