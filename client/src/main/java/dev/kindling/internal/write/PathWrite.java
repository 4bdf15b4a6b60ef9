package dev.kindling.internal.write;

import com.google.common.base.Suppliers;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.BeginWrite;
import dev.kindling.internal.driver.CommitWrite;
import dev.kindling.internal.driver.Destination;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.FolderFacts.Kind;
import dev.kindling.internal.driver.InspectFolder;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.read.PartitionNote;
import dev.kindling.internal.wire.NestedValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A write to a path. */
final class PathWrite {
  private final WriteRun run;
  private final String path;
  private final String format;

  /** The user's options, and those that the folder keeps. */
  private final Map<String, String> given;

  private final Map<String, String> options;
  private final @Nullable PartitionNote note;
  private final @Nullable TextNote written;
  private final Supplier<String> zone;

  private PathWrite(
      WriteRun run,
      String path,
      String format,
      @Nullable PartitionNote note,
      @Nullable TextNote written) {
    this.run = run;
    this.path = path;
    this.format = format;
    this.note = note;
    this.written = written;
    this.given =
        written == null ? run.request.options() : written.extend(run.request.options(), path);
    Map<String, String> safe = Writes.options(given, format);
    this.options = note == null ? safe : FormatOptions.with(safe, "timeZone", note.zone());
    this.zone = Suppliers.memoize(() -> Writes.zone(run.session, options));
  }

  static OptionalLong run(WriteRun run, String path, @Nullable String givenFormat) {
    if (path.isBlank()) {
      throw new IllegalArgumentException("the path is empty.");
    }
    String asked = givenFormat == null ? null : Formats.name(givenFormat);
    if (asked != null && !Formats.isPlainFiles(asked) && !asked.equals("delta")) {
      return SourceWrite.run(run, path);
    }
    WriteMode mode = run.request.mode();
    Destination destination = new Destination(path, run.request.options(), null);
    Optional<FolderFacts> seen = run.driver().attempt(new InspectFolder(destination, mode));
    FolderFacts facts =
        seen.map(PathWrite::withNote)
            .orElseGet(
                () ->
                    new FolderProbe(run.session, path, run.request.options())
                        .facts(
                            mode == WriteMode.OVERWRITE
                                && asked != null
                                && Formats.isPlainFiles(asked)));
    if (mode == WriteMode.CREATE && facts.kind() != Kind.NOTHING) {
      throw Writes.alreadyExists(run, "PATH_ALREADY_EXISTS", "42K04");
    }
    String has = facts.format();
    String format = asked != null ? asked : has.isEmpty() ? Writes.defaultFormat(run.session) : has;
    boolean replacesAll =
        mode == WriteMode.OVERWRITE
            && (facts.partitionColumns().isEmpty() || !Writes.isDynamic(run));
    if (!has.isEmpty() && !has.equals(format) && (Formats.isTransactional(has) || !replacesAll)) {
      throw Writes.otherFormat(run, has, format);
    }
    if (facts.kind() == Kind.FILE && !replacesAll) {
      throw new IllegalArgumentException(
          path + " is a file, and rows can be added only to a folder.");
    }
    Writes.requireSupported(run, format, !has.isEmpty());
    if (has.equals("delta")) {
      String table = "delta." + Identifiers.inSql(facts.path());
      return TransactionalWrite.run(run, table, TableWrite.describe(run.session, table));
    }
    if (has.equals("iceberg")) {
      throw new IllegalArgumentException(
          path + " is an Iceberg table. Write to it by its name, with table(...).");
    }
    FolderGuards.check(run, path, facts);
    if (replacesAll) {
      FolderGuards.requireNoStrayFile(path, facts, format);
    }
    PartitionNote note =
        replacesAll ? null : PartitionNote.common(facts.partitionNotes().nearest(), path, null);
    TextNote written = TextNote.binding(facts.textNotes(), replacesAll, path);
    if (written != null && !written.files().equals(format)) {
      throw Writes.otherFormat(run, written.files(), format);
    }
    PathWrite write = new PathWrite(run, path, format, note, written);
    Shape shape = write.shape(facts, replacesAll);
    // Whatever can be refused without the rows is refused before a folder is made.
    Shape unused = shape.within(write.limits(true));
    String textNote = write.textNote(shape, replacesAll ? "" : facts.textNotes().own());
    Optional<StagedWrite> staged =
        seen.isEmpty()
            ? Optional.empty()
            : StagedWrite.begin(run, new BeginWrite(destination, null));
    return staged.isPresent()
        ? write.staged(staged.get(), shape, textNote)
        : write.unstaged(shape, facts);
  }

  /** A partitioned folder with no rows has no file, so only its note tells what it is. */
  private static FolderFacts withNote(FolderFacts facts) {
    if (facts.kind() != Kind.NO_DATA || facts.partitionNotes().own().isEmpty()) {
      return facts;
    }
    PartitionNote note = PartitionNote.parse(facts.partitionNotes().own(), facts.path());
    return new FolderFacts(
        facts.path(),
        facts.kind(),
        note.files(),
        note.columns().names(),
        facts.partitionNotes(),
        facts.textNotes(),
        facts.hasOtherFolders(),
        facts.namedFiles());
  }

  private Shape shape(FolderFacts facts, boolean replacesAll) {
    Shape shape;
    if (facts.kind() != Kind.DATA && facts.partitionColumns().isEmpty()) {
      shape = Writes.shape(run, null);
    } else if (replacesAll) {
      // A folder's columns are only those of its files, so nothing but its partitioning lasts.
      List<Field> partitions = new ArrayList<>();
      for (String name : facts.partitionColumns()) {
        partitions.add(
            NestedValues.field(run.schema(), name).orElse(new Field(name, Simple.STRING)));
      }
      Schema schema = Schema.of(partitions);
      shape =
          Shape.of(run.request, run.schema(), new Existing(format, schema, schema.names()), false);
    } else {
      Schema columns = new FolderColumns(run, facts, format, given, note, written).find();
      shape = Writes.shape(run, new Existing(format, columns, facts.partitionColumns()));
    }
    return shape;
  }

  private FormatLimits limits(boolean typedPartitions) {
    return new FormatLimits(
        format,
        options,
        FormatOptions.forReading(format, given),
        zone.get(),
        typedPartitions || format.equals("delta"),
        false,
        run.session.features());
  }

  private OptionalLong staged(StagedWrite staged, Shape shape, String textNote) {
    String text = Writes.partitionNote(run, shape, format, zone.get());
    FormatLimits limits = limits(!text.isEmpty());
    // A Delta table has one log, so two first writes cannot be added up.
    WriteMode mode =
        format.equals("delta") && shape.mode() != WriteMode.OVERWRITE
            ? WriteMode.CREATE
            : shape.mode();
    Action.Rows rows = run.rows(shape.within(limits).columns());
    return staged.finish(
        shape,
        rows,
        mode,
        new CommitWrite.Contents(format, text, textNote, false),
        begun -> run.write(write(rows, Action.Method.SAVE_NEW, begun.folder(), options, shape)));
  }

  /** How the new files are written, which is the folder's own note if that stays. */
  private String textNote(Shape shape, String kept) {
    if (!kept.isEmpty() || !TextNote.FORMATS.contains(format)) {
      return kept;
    }
    List<String> columns = new ArrayList<>(shape.columns().names());
    columns.removeAll(shape.partitioning());
    TextNote own = TextNote.of(format, columns, given, zone);
    if (written != null) {
      written.requireColumnsOf(own, path);
    }
    return own.text();
  }

  /** Where the driver moves no files, Spark's own committer does, and an overwrite makes a copy. */
  private OptionalLong unstaged(Shape shape, FolderFacts facts) {
    StoredColumns columns = shape.within(limits(false)).columns();
    boolean partitions = shape.mode() == WriteMode.OVERWRITE_PARTITIONS;
    if (facts.kind() == Kind.NOTHING || (shape.mode() != WriteMode.OVERWRITE && !partitions)) {
      // Appending takes the empty folder that a failed write leaves.
      run.targetMayChange("");
      return run.write(write(run.rows(columns), Action.Method.SAVE_APPEND, path, options, shape));
    }
    if (partitions) {
      new FolderProbe(run.session, path, run.request.options())
          .requireSparksSpelling(
              shape.partitionColumns().stream()
                  .map(name -> new Field(name, columns.find(name).orElseThrow().type()))
                  .toList());
    }
    Map<String, String> all =
        FormatOptions.with(options, Writes.OVERWRITE_MODE, partitions ? "dynamic" : "static");
    return CopiedWrite.replacing(
        run,
        columns,
        new CopiedWrite.Replacement(format, path, false, shape.partitioning(), options),
        copy -> run.write(write(copy, Action.Method.SAVE_OVERWRITE, path, all, shape)));
  }

  private Action.Write write(
      Action.Rows rows,
      Action.Method method,
      String folder,
      Map<String, String> with,
      Shape shape) {
    // An overwrite comes from a copy, whose rows were counted.
    boolean counted = method != Action.Method.SAVE_OVERWRITE;
    return new Action.Write(
        rows, method, format, null, folder, with, shape.partitioning(), counted);
  }
}
