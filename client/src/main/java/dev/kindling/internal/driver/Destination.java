package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a staged write goes: a folder and, if it is a table's, the table.
 *
 * @param options those of the write, which may hold the storage's credentials
 */
public record Destination(String path, Map<String, String> options, @Nullable TableName table)
    implements Serializable {
  /** A table of the session catalog. */
  public record TableName(String schema, String name) implements Serializable {
    /** The table that holds one write's rows until they are committed. */
    public TableName stage(String id) {
      return new TableName(schema, STAGE_PREFIX + id);
    }

    public String quoted() {
      return "spark_catalog.`" + schema.replace("`", "``") + "`.`" + name.replace("`", "``") + "`";
    }
  }

  public static final String STAGE_PREFIX = "__kindling_stage_";

  public Destination {
    options = Map.copyOf(options);
  }

  /** Removes one write's folder and table. */
  void discard(SparkDriver driver, StagingArea area, String id) throws IOException {
    area.close(id);
    if (table != null) {
      new CatalogEntry(driver, table.stage(id)).drop();
    }
    area.remove(id);
  }

  /** Removes what ended writes have left. What cannot be removed now is in nobody's way. */
  void tidy(SparkDriver driver, StagingArea area) {
    try {
      for (String id : area.litter(Instant.now())) {
        discard(driver, area, id);
      }
    } catch (IOException | RuntimeException e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.WARNING, "A write to " + path + " left files behind", e);
    }
  }
}
