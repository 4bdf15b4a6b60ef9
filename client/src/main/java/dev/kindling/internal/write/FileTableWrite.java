package dev.kindling.internal.write;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.driver.BeginWrite;
import dev.kindling.internal.driver.CommitWrite;
import dev.kindling.internal.driver.Destination;
import dev.kindling.internal.driver.Destination.TableName;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.InspectFolder;
import dev.kindling.internal.driver.InspectTable;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.read.FormatOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A staged write to a table of the session catalog. The rows go to a hidden table with the same
 * definition, so Spark lays the files out as it would for the table itself.
 */
final class FileTableWrite {
  /** The options of a text format that do not change how its files are read. */
  private static final Set<String> WRITE_ONLY =
      Set.of("compression", "codec", "maxrecordsperfile", "quoteall", "path");

  private FileTableWrite() {}

  /** The row count, or nothing if the driver cannot move this table's files. */
  static Optional<OptionalLong> attempt(
      WriteRun run, TableName name, String format, @Nullable Existing existing) {
    InspectTable.Facts facts = run.driver().attempt(new InspectTable(name)).orElse(null);
    if (facts == null || !facts.inOneFolder()) {
      return Optional.empty();
    }
    Map<String, String> given = FormatOptions.without(run.request.options(), Writes.OVERWRITE_MODE);
    String path = given.getOrDefault("path", facts.location());
    Map<String, String> access = FormatOptions.merged(facts.options(), given);
    Destination destination = new Destination(path, access, name);
    FolderFacts folder =
        run.driver().attempt(new InspectFolder(destination, run.request.mode())).orElse(null);
    if (folder == null) {
      return Optional.empty();
    }
    if (existing == null
        && folder.kind() != FolderFacts.Kind.NOTHING
        && TableWrite.exists(run.session, name.quoted())) {
      // Another write has just created it.
      return Optional.of(TableWrite.run(run, Identifiers.parts(name.quoted())));
    }
    if (existing == null) {
      return create(run, destination, name, format, folder);
    }
    if (given.containsKey("path")
        && !run.driver()
            .run(
                new InspectFolder(
                    new Destination(facts.location(), access, name), run.request.mode()))
            .path()
            .equals(folder.path())) {
      throw new IllegalArgumentException(
          "%s has its files in %s, not in %s.\n  Leave the option path out."
              .formatted(run.target(), facts.location(), path));
    }
    return insert(
        run, destination, name, existing, FormatOptions.merged(facts.options(), Map.of()));
  }

  private static Optional<OptionalLong> create(
      WriteRun run, Destination destination, TableName name, String format, FolderFacts folder) {
    Shape shape = Writes.shape(run, null);
    boolean external = run.request.options().containsKey("path");
    FolderGuards.requireFreeForNewTable(run, shape.mode(), folder, format);
    Map<String, String> options = newTableOptions(run, format, shape);
    FormatLimits limits = limits(run, format, options, options);
    Action.Rows rows = run.rows(shape.within(limits).columns());
    WriteMode mode = format.equals("delta") ? WriteMode.CREATE : shape.mode();
    return StagedWrite.begin(run, new BeginWrite(destination, null))
        .map(
            staged ->
                staged.finish(
                    shape,
                    rows,
                    mode,
                    new CommitWrite.Contents(
                        format,
                        Writes.partitionNote(run, shape, format, limits.zone()),
                        "",
                        external),
                    begun ->
                        run.write(
                            new Action.Write(
                                rows,
                                Action.Method.SAVE_NEW,
                                format,
                                name.stage(begun.id()).quoted(),
                                null,
                                FormatOptions.with(options, "path", begun.folder()),
                                shape.partitioning(),
                                true))));
  }

  /** A table has one set of options for writing and for reading. */
  static Map<String, String> newTableOptions(WriteRun run, String format, Shape shape) {
    Map<String, String> options =
        FormatOptions.forTable(format, Writes.options(run.request.options(), format));
    boolean byTime =
        shape.partitionColumns().stream()
            .anyMatch(name -> shape.columns().find(name).orElseThrow().type() == Simple.TIMESTAMP);
    // Otherwise a session in another zone would take a time with no offset for another instant.
    return (byTime || run.request.options().containsKey("timestampFormat"))
            && Formats.isPlainFiles(format)
        ? FormatOptions.with(options, "timeZone", Writes.zone(run.session, options))
        : options;
  }

  static FormatLimits limits(
      WriteRun run, String format, Map<String, String> writing, Map<String, String> reading) {
    return new FormatLimits(
        format,
        writing,
        reading,
        Writes.zone(run.session, writing),
        true,
        true,
        run.session.features());
  }

  private static Optional<OptionalLong> insert(
      WriteRun run,
      Destination destination,
      TableName name,
      Existing existing,
      Map<String, String> own) {
    Map<String, String> options = optionsFor(run, existing, own);
    Shape planned = Writes.shape(run, existing);
    Shape shape = planned.withColumns(planned.columns().withLast(planned.partitioning()));
    FormatLimits limits = limits(run, existing.fileFormat(), options, own);
    Action.Rows rows = run.rows(shape.within(limits).columns());
    String note =
        existing.format().equals("hive")
            ? ""
            : Writes.partitionNote(run, shape, existing.format(), limits.zone());
    List<String> kept =
        shape.columns().columns().stream()
            .filter(StoredColumns.Column::kept)
            .map(StoredColumns.Column::name)
            .toList();
    Function<@Nullable String, Optional<StagedWrite>> begin =
        view ->
            StagedWrite.begin(
                run,
                new BeginWrite(
                    destination, new BeginWrite.Stage(options, view, kept, shape.partitioning())));
    return (shape.redefines() ? run.withView(rows, begin) : begin.apply(null))
        .map(
            staged ->
                staged.finish(
                    shape,
                    rows,
                    shape.mode(),
                    new CommitWrite.Contents(existing.format(), note, "", false),
                    begun ->
                        run.write(
                            new Action.Write(
                                rows,
                                Action.Method.INSERT,
                                null,
                                name.stage(begun.id()).quoted(),
                                null,
                                Map.of(),
                                List.of(),
                                true))));
  }

  /** The table's own options, with those of the write that readers need not know of. */
  private static Map<String, String> optionsFor(
      WriteRun run, Existing existing, Map<String, String> own) {
    Map<String, String> given = FormatOptions.without(run.request.options(), Writes.OVERWRITE_MODE);
    boolean isText = !List.of("parquet", "orc", "avro").contains(existing.format());
    given.forEach(
        (option, value) -> {
          boolean affectsReading =
              option.equalsIgnoreCase("timeZone")
                  || (isText && !WRITE_ONLY.contains(option.toLowerCase(Locale.ROOT)));
          if (affectsReading && !value.equals(own.get(option))) {
            throw new IllegalArgumentException(
                "%s is read with its own options, and %s is not the same there.\n  Leave the option out, or write a new table."
                    .formatted(run.target(), option));
          }
        });
    return FormatOptions.without(
        FormatOptions.merged(FormatOptions.lossless(existing.format(), own), given), "path");
  }
}
