package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder for a write's files and, if asked, a table on it that is like the destination's.
 *
 * @param ticket the client's name for the write, by which it can give up one whose id it never got
 */
public record BeginWrite(Destination destination, @Nullable Stage stage, String ticket)
    implements DriverTask<BeginWrite.Begun> {
  public BeginWrite(Destination destination, @Nullable Stage stage) {
    this(destination, stage, UUID.randomUUID().toString().substring(0, 8));
  }

  /**
   * How the staging table differs from the one that it will replace or add to.
   *
   * @param view has the columns, if they change
   * @param keptColumns those of them that stay as the table declares them
   */
  public record Stage(
      Map<String, String> options,
      @Nullable String view,
      List<String> keptColumns,
      List<String> partitionColumns)
      implements Serializable {
    public Stage {
      options = Map.copyOf(options);
      keptColumns = List.copyOf(keptColumns);
      partitionColumns = List.copyOf(partitionColumns);
    }
  }

  public record Begun(String id, String folder) implements Serializable {}

  @Override
  public Begun run(SparkDriver driver) throws IOException {
    SparkDriver.Place place = driver.place(destination.path(), destination.options());
    StagingArea area = new StagingArea(place.storage(), place.path());
    return area.exclusively(
        () -> {
          if (AbortWrite.cameFirst(ticket)) {
            throw new DriverCall.Refusal("the write was given up.");
          }
          Destination.TableName table = destination.table();
          // The rows may come from the target, and another session may have written it.
          new FileLists(driver, place).refreshViews();
          if (table != null) {
            new CatalogEntry(driver, table).forget();
          }
          String id = area.begin(Instant.now(), ticket);
          try {
            if (stage != null && table != null) {
              new CatalogEntry(driver, table.stage(id))
                  .create(definition(driver, table, stage), area.newFiles(id), true);
            }
          } catch (IOException | RuntimeException e) {
            destination.discard(driver, area, id);
            throw e;
          }
          return new Begun(id, area.newFiles(id));
        });
  }

  private static ScalaObject definition(
      SparkDriver driver, Destination.TableName table, Stage stage) throws IOException {
    ScalaObject definition =
        CatalogEntry.withOptions(new CatalogEntry(driver, table).definition(), stage.options());
    if (stage.view() == null) {
      return definition;
    }
    ScalaObject old = definition.call("schema");
    ScalaObject given = driver.planOf(stage.view()).call("schema").call("asNullable");
    List<ScalaObject> fields = new ArrayList<>();
    for (ScalaObject field : given.call("fields").items()) {
      String name = field.call("name").text();
      fields.add(stage.keptColumns().contains(name) ? old.call("apply", name) : field);
    }
    return CatalogEntry.reshaped(
        definition,
        ScalaObject.module("org.apache.spark.sql.types.StructType")
            .call("apply", ScalaObject.seq(fields)),
        stage.partitionColumns());
  }
}
