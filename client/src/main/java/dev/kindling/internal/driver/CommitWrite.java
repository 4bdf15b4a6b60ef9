package dev.kindling.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves a write's files into place and brings the catalog into line, in one call, so that no fault
 * of the client can come between the steps. It decides by what the target holds now, since another
 * write may have ended after this one began.
 *
 * @param numericPartitions for each partition column, whether its values are numbers
 * @param rowsView a view of the rows. Without one, a write that would replace another's rows
 *     commits nothing and gives false, since it must first be known whether it read the target.
 */
public record CommitWrite(
    Destination destination,
    String id,
    WriteMode mode,
    List<Boolean> numericPartitions,
    Contents contents,
    @Nullable String rowsView)
    implements DriverTask<Boolean> {
  /**
   * What the new files are.
   *
   * @param partitionNote what to note of a folder's partition columns, or empty
   * @param textNote how files of text are written, or empty
   * @param external whether a table that is created leaves its files when it is dropped
   */
  public record Contents(String format, String partitionNote, String textNote, boolean external)
      implements Serializable {}

  public CommitWrite {
    numericPartitions = List.copyOf(numericPartitions);
  }

  @Override
  public Boolean run(SparkDriver driver) throws IOException {
    SparkDriver.Place place = driver.place(destination.path(), destination.options());
    StagingArea area = new StagingArea(place.storage(), place.path());
    return area.exclusively(
        () -> {
          area.recover(mode == WriteMode.OVERWRITE);
          if (!area.isOpen(id)) {
            throw new DriverCall.Refusal(
                "its files were removed as abandoned, as happens when another write to the same target begins a day after this one. Nothing was written.");
          }
          FileLists lists = new FileLists(driver, place);
          if (replaces() && area.isOvertaken(id)) {
            if (rowsView == null) {
              return false;
            }
            if (lists.areReadBy(rowsView)) {
              throw new DriverCall.Refusal(
                  "its rows come from the target, which another write has changed meanwhile, and that change would be lost. Nothing was written.\n  Run it again.");
            }
          }
          note(place, area, FolderNotes.PARTITIONS, contents.partitionNote());
          Destination.TableName table = destination.table();
          if (table == null) {
            commitFolder(place, area);
          } else {
            commitTable(driver, table, place, area);
          }
          afterwards(() -> area.announce(id));
          afterwards(lists::refreshViews);
          afterwards(lists::refreshCaches);
          destination.tidy(driver, area);
          return true;
        });
  }

  private boolean replaces() {
    return mode == WriteMode.OVERWRITE || mode == WriteMode.OVERWRITE_PARTITIONS;
  }

  private void commitFolder(SparkDriver.Place place, StagingArea area) throws IOException {
    if (mode == WriteMode.CREATE) {
      requireEmpty(place);
    }
    // Files that came with no note may have been written in any way, so they get none.
    if (mode == WriteMode.OVERWRITE || !Folders.holdsFiles(place.storage(), place.path())) {
      note(place, area, FolderNotes.OPTIONS, contents.textNote());
    } else {
      List<String> noted =
          FolderNotes.read(place.storage(), place.path(), FolderNotes.OPTIONS).lines().toList();
      if (!noted.isEmpty() && !noted.equals(contents.textNote().lines().toList())) {
        throw new DriverCall.Refusal(
            "another write gave it other options or columns meanwhile. Nothing was written.\n  Run it again.");
      }
    }
    moveFiles(place, area, null);
  }

  private void note(SparkDriver.Place place, StagingArea area, String name, String text)
      throws IOException {
    if (!text.isEmpty()) {
      place.storage().write(Folders.child(area.newFiles(id), name), text.getBytes(UTF_8));
    }
  }

  /**
   * The catalog gains its entries before the files come and loses them after the files go. A
   * partition with no folder reads as empty, so each state on the way is the old one or the new.
   */
  private void commitTable(
      SparkDriver driver, Destination.TableName name, SparkDriver.Place place, StagingArea area)
      throws IOException {
    CatalogEntry table = new CatalogEntry(driver, name);
    CatalogEntry stage = new CatalogEntry(driver, name.stage(id));
    ScalaObject staged = stage.definition();
    List<ScalaObject> given = stage.partitions();
    if (!table.exists()) {
      create(table, staged, given, place, area);
    } else if (mode == WriteMode.CREATE) {
      throw new DriverCall.Refusal("another write created it meanwhile. Nothing was written.");
    } else if (CatalogEntry.sameShape(table.definition(), staged)) {
      fill(table, given, place, area);
    } else if (mode == WriteMode.OVERWRITE) {
      moveFiles(
          place,
          area,
          new Replacement(
              table, table.definition(), table.partitions(), staged, given, table.location()));
    } else {
      throw new DriverCall.Refusal(
          "another write changed its columns meanwhile. Nothing was written.");
    }
    afterwards(table::refresh);
  }

  private void create(
      CatalogEntry table,
      ScalaObject staged,
      List<ScalaObject> given,
      SparkDriver.Place place,
      StagingArea area)
      throws IOException {
    boolean external = contents.external();
    if (!external || mode != WriteMode.OVERWRITE) {
      requireEmpty(place);
    }
    table.create(staged, external ? place.path() : table.location(), external);
    try {
      fill(table, given, place, area);
    } catch (IOException | RuntimeException e) {
      if (!area.hasJournal(id)) {
        afterwards(table::drop);
      }
      throw e;
    }
  }

  private void fill(
      CatalogEntry table, List<ScalaObject> given, SparkDriver.Place place, StagingArea area)
      throws IOException {
    List<ScalaObject> before = table.partitions();
    List<ScalaObject> added = CatalogEntry.without(given, before);
    try {
      table.addPartitions(added);
      moveFiles(place, area, null);
    } catch (IOException | RuntimeException e) {
      afterwards(() -> table.dropPartitions(added));
      throw e;
    }
    if (mode == WriteMode.OVERWRITE) {
      afterwards(() -> table.dropPartitions(CatalogEntry.without(before, given)));
    }
  }

  /** No catalog can change a table's partition columns, so the table is dropped and made again. */
  private record Replacement(
      CatalogEntry table,
      ScalaObject old,
      List<ScalaObject> oldPartitions,
      ScalaObject staged,
      List<ScalaObject> partitions,
      String location)
      implements StagingArea.Redefinition {
    @Override
    public void apply() throws IOException {
      define(CatalogEntry.withOptions(staged, CatalogEntry.options(old)), partitions);
    }

    @Override
    public void undo() throws IOException {
      define(old, oldPartitions);
    }

    private void define(ScalaObject definition, List<ScalaObject> withPartitions)
        throws IOException {
      table.drop();
      table.create(definition, location, CatalogEntry.isExternal(old));
      table.addPartitions(withPartitions);
    }
  }

  private void moveFiles(
      SparkDriver.Place place, StagingArea area, StagingArea.@Nullable Redefinition redefinition)
      throws IOException {
    Storage storage = place.storage();
    Moves moves = area.moves(id);
    if (redefinition != null && !storage.canSwap(place.path())) {
      // Dropping a managed table would remove the staged files along with its folder.
      throw new DriverCall.Refusal(
          "its columns cannot be changed, because its folder cannot be renamed. Nothing was written.\n  Write the rows to a new table.");
    }
    if (mode == WriteMode.OVERWRITE || !Folders.holdsFiles(storage, place.path())) {
      requireOnlyData(storage, place.path());
      if (!storage.exists(moves.fresh())) {
        storage.write(Folders.child(moves.fresh(), "_SUCCESS"), new byte[0]);
      }
      if (storage.isFolder(place.path())) {
        storage.copyPermissions(place.path(), moves.fresh());
      }
      area.commit(id, moves.replaceAll(), redefinition);
    } else if (mode == WriteMode.APPEND) {
      area.commit(id, moves.append(), null);
    } else {
      List<Moves.Move> swaps = moves.replacePartitions(numericPartitions);
      for (Moves.Move move : swaps) {
        if (move.to().startsWith(moves.aside())) {
          requireOnlyData(storage, move.from());
        }
      }
      area.commit(id, swaps, null);
    }
    afterwards(() -> area.close(id));
  }

  /** Hive reads a table's subfolders too, so there nothing is stray. */
  private void requireOnlyData(Storage storage, String folder) throws IOException {
    String format = contents.format();
    Optional<String> stray =
        format.equals("hive")
            ? Optional.empty()
            : Strays.in(storage, folder, destination.table() == null ? format : null);
    if (stray.isPresent()) {
      throw new DriverCall.Refusal(
          stray.get()
              + " is no part of the data, and would be deleted with it. Nothing was written.\n  Move it away first.");
    }
  }

  private static void requireEmpty(SparkDriver.Place place) throws IOException {
    if (Folders.holdsFiles(place.storage(), place.path())) {
      throw new DriverCall.Refusal(
          "another write put files in " + place.path() + " meanwhile. Nothing was written.");
    }
  }

  private interface Step {
    void run() throws IOException;
  }

  /** Runs a step that cannot change the outcome, so that its failure does not hide that. */
  private void afterwards(Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.WARNING, "Tidying after a write to " + destination.path(), e);
    }
  }
}
