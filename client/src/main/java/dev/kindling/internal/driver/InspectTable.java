package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.Map;

/** Says where a table of the session catalog keeps its files, or would keep them. */
public record InspectTable(Destination.TableName table) implements DriverTask<InspectTable.Facts> {
  /**
   * A table's folder and options.
   *
   * @param inOneFolder whether all its files are under its location, so that they can be swapped
   */
  public record Facts(String location, Map<String, String> options, boolean inOneFolder)
      implements Serializable {}

  @Override
  public Facts run(SparkDriver driver) throws IOException {
    CatalogEntry entry = new CatalogEntry(driver, table);
    return entry.exists()
        ? new Facts(
            entry.location(),
            Map.copyOf(CatalogEntry.options(entry.definition())),
            entry.partitionsAreInPlace())
        : new Facts(entry.location(), Map.of(), true);
  }
}
