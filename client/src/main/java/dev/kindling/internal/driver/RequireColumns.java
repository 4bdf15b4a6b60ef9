package dev.kindling.internal.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Marks columns of a Delta or Iceberg table as NOT NULL, which Spark's SQL refuses to do. The
 * caller knows that they hold no null.
 *
 * @param location the table's folder, since Delta 3.3 cannot look up a name with a catalog
 */
public record RequireColumns(String format, String table, String location, List<String> columns)
    implements DriverTask<Boolean> {
  public RequireColumns {
    columns = List.copyOf(columns);
  }

  @Override
  public Boolean run(SparkDriver driver) throws IOException {
    if (format.equals("delta")) {
      inDelta(driver.session());
    } else {
      inIceberg(driver.session());
    }
    driver.refresh("refreshTable", table);
    return true;
  }

  private void inDelta(ScalaObject session) throws IOException {
    ScalaObject none = ScalaObject.option(null);
    ScalaObject change =
        ScalaObject.module("io.delta.tables.DeltaTable")
            .call("forPath", session, location)
            .call("deltaLog")
            .call("startTransaction", none, none);
    ScalaObject metadata = change.call("metadata");
    ScalaObject old = metadata.call("schema");
    List<ScalaObject> fields = new ArrayList<>();
    for (ScalaObject field : old.call("fields").items()) {
      fields.add(
          columns.contains(field.call("name").text()) ? field.with("nullable", false) : field);
    }
    ScalaObject schema =
        ScalaObject.module("org.apache.spark.sql.types.StructType")
            .call("apply", ScalaObject.seq(fields));
    change.call("updateMetadata", metadata.with("schemaString", schema.call("json")), false);
    change.call(
        "commit",
        ScalaObject.seq(List.of()),
        ScalaObject.create("org.apache.spark.sql.delta.DeltaOperations$UpdateSchema", old, schema));
  }

  private void inIceberg(ScalaObject session) throws IOException {
    ScalaObject iceberg =
        ScalaObject.callStatic(
            "org.apache.iceberg.spark.Spark3Util", "loadIcebergTable", session, table);
    iceberg.call("refresh");
    ScalaObject change = iceberg.call("updateSchema").call("allowIncompatibleChanges");
    for (String column : columns) {
      change.call("requireColumn", column);
    }
    change.call("commit");
  }
}
