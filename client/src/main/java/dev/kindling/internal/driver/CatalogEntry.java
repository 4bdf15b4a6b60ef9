package dev.kindling.internal.driver;

import static dev.kindling.internal.driver.ScalaObject.option;
import static dev.kindling.internal.driver.ScalaObject.seq;

import dev.kindling.internal.driver.Destination.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table's definition and partitions in the session catalog. Definitions are copied whole, which
 * keeps what SQL cannot carry over: options, properties, buckets, owner and comments.
 */
record CatalogEntry(SparkDriver driver, TableName table) {
  private static final String CATALOG = "org.apache.spark.sql.catalyst.catalog.";

  private ScalaObject identifier() throws IOException {
    return driver
        .catalog()
        .call(
            "qualifyIdentifier",
            ScalaObject.create(
                "org.apache.spark.sql.catalyst.TableIdentifier",
                table.name(),
                option(table.schema())));
  }

  /** Calls a method of the catalog whose first arguments are the schema and the name. */
  private ScalaObject call(String method, Object... more) throws IOException {
    ScalaObject identifier = identifier();
    List<Object> arguments =
        new ArrayList<>(List.of(identifier.call("database").call("get"), identifier.call("table")));
    arguments.addAll(List.of(more));
    return driver.catalog().call("externalCatalog").call(method, arguments.toArray());
  }

  boolean exists() throws IOException {
    return call("tableExists").isTrue();
  }

  ScalaObject definition() throws IOException {
    return call("getTable");
  }

  /** Where the files are or, for a table that does not exist, would be. */
  String location() throws IOException {
    return path(
        exists()
            ? definition().call("location")
            : driver.catalog().call("defaultTablePath", identifier()));
  }

  private static String path(ScalaObject uri) throws IOException {
    return ScalaObject.create("org.apache.hadoop.fs.Path", uri).text();
  }

  private static ScalaObject at(ScalaObject storage, String path) throws IOException {
    return storage.with("locationUri", option(HadoopStorage.path(path).call("toUri")));
  }

  static Map<String, String> options(ScalaObject definition) throws IOException {
    return definition.call("storage").call("properties").entries();
  }

  static List<String> partitionColumns(ScalaObject definition) throws IOException {
    return definition.call("partitionColumnNames").texts();
  }

  static boolean isExternal(ScalaObject definition) throws IOException {
    return definition.call("tableType").call("name").text().equals("EXTERNAL");
  }

  /** Whether files written for one definition are right for the other. */
  static boolean sameShape(ScalaObject one, ScalaObject other) throws IOException {
    for (String part : List.of("provider", "partitionColumnNames", "bucketSpec")) {
      if (!one.call(part).equals(other.call(part))) {
        return false;
      }
    }
    return one.call("schema")
        .call("catalogString")
        .equals(other.call("schema").call("catalogString"));
  }

  /** A definition with other columns. It loses its buckets only if their columns go. */
  static ScalaObject reshaped(
      ScalaObject definition, ScalaObject columns, List<String> partitionColumns)
      throws IOException {
    List<String> names = new ArrayList<>(columns.call("fieldNames").texts());
    names.removeAll(partitionColumns);
    ScalaObject changed =
        definition
            .with("schema", columns)
            .with("partitionColumnNames", seq(partitionColumns))
            .with(
                "tracksPartitionsInCatalog",
                partitionColumns(definition).isEmpty()
                    ? !partitionColumns.isEmpty()
                    : definition.call("tracksPartitionsInCatalog"));
    for (ScalaObject buckets : definition.call("bucketSpec").items()) {
      if (!names.containsAll(buckets.call("bucketColumnNames").texts())
          || !names.containsAll(buckets.call("sortColumnNames").texts())) {
        changed = changed.with("bucketSpec", option(null));
      }
    }
    return changed;
  }

  static ScalaObject withOptions(ScalaObject definition, Map<String, String> options)
      throws IOException {
    return definition.with(
        "storage", definition.call("storage").with("properties", ScalaObject.map(options)));
  }

  /** Creates this table as a copy of a definition, in a folder. It has no partition yet. */
  void create(ScalaObject like, String location, boolean external) throws IOException {
    ScalaObject definition =
        like.with("identifier", identifier())
            .with(
                "tableType",
                ScalaObject.module(CATALOG + "CatalogTableType")
                    .call(external ? "EXTERNAL" : "MANAGED"))
            .with("storage", at(like.call("storage"), location))
            .with("stats", option(null));
    driver.catalog().call("externalCatalog").call("createTable", definition, false);
  }

  /** A managed table's folder goes with it. */
  void drop() throws IOException {
    if (exists()) {
      call("dropTable", true, false);
    }
    forget();
  }

  /** Drops the session's list of the table's files. */
  void forget() throws IOException {
    driver.catalog().call("invalidateCachedTable", identifier());
  }

  /** Drops all that was known of the table's rows. */
  void refresh() throws IOException {
    if (!definition().call("stats").items().isEmpty()) {
      call("alterTableStats", option(null));
    }
    forget();
    driver.refresh("refreshTable", table.quoted());
  }

  /** Whether each partition is in a folder of its own name, right under the table's. */
  boolean partitionsAreInPlace() throws IOException {
    ScalaObject definition = definition();
    String root = Folders.child(path(definition.call("location")), "");
    List<String> columns = partitionColumns(definition);
    for (ScalaObject partition : partitions()) {
      Map<String, String> values = partition.call("spec").entries();
      List<String> levels = columns.stream().map(name -> name + "=" + values.get(name)).toList();
      String location = path(partition.call("location"));
      if (!location.startsWith(root)
          || !Folders.unescape(location.substring(root.length()))
              .equals(String.join("/", levels))) {
        return false;
      }
    }
    return true;
  }

  List<ScalaObject> partitions() throws IOException {
    ScalaObject definition = definition();
    return partitionColumns(definition).isEmpty()
            || !definition.call("tracksPartitionsInCatalog").isTrue()
        ? List.of()
        : call("listPartitions", option(null)).items();
  }

  /** Adds partitions with the values of these, each in its default folder. */
  void addPartitions(List<ScalaObject> like) throws IOException {
    if (like.isEmpty()) {
      return;
    }
    ScalaObject storage = definition().call("storage").with("locationUri", option(null));
    List<ScalaObject> added = new ArrayList<>();
    for (ScalaObject partition : like) {
      added.add(
          partition
              .with("storage", storage)
              .with("parameters", ScalaObject.map(Map.of()))
              .with("stats", option(null)));
    }
    call("createPartitions", seq(added), true);
  }

  /** Drops partitions from the catalog, and leaves their folders. */
  void dropPartitions(List<ScalaObject> partitions) throws IOException {
    List<ScalaObject> values = new ArrayList<>();
    for (ScalaObject partition : partitions) {
      values.add(partition.call("spec"));
    }
    if (!values.isEmpty()) {
      call("dropPartitions", seq(values), true, false, true);
    }
  }

  /** The partitions of the first list whose values are not in the second. */
  static List<ScalaObject> without(List<ScalaObject> all, List<ScalaObject> others)
      throws IOException {
    Set<Map<String, String>> known = new HashSet<>();
    for (ScalaObject partition : others) {
      known.add(partition.call("spec").entries());
    }
    List<ScalaObject> rest = new ArrayList<>();
    for (ScalaObject partition : all) {
      if (!known.contains(partition.call("spec").entries())) {
        rest.add(partition);
      }
    }
    return rest;
  }
}
