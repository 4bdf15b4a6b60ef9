package dev.kindling;

import com.google.common.collect.Iterables;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.util.Names;
import java.util.List;
import java.util.stream.Stream;

/** Lists the catalogs, schemas and tables that a connection can see. Thread-safe. */
public final class Catalog {
  private final Spark spark;

  Catalog(Spark spark) {
    this.spark = spark;
  }

  /** The names of the catalogs. */
  public List<String> catalogs() {
    // Spark lists only the catalogs that the session has used.
    return Stream.concat(Stream.of(currentCatalog()), names("SHOW CATALOGS", 0))
        .distinct()
        .sorted()
        .toList();
  }

  /** The names of the schemas in the current catalog. */
  public List<String> schemas() {
    return schemas(Names.backticked(currentCatalog()));
  }

  /** The names of the schemas in a catalog. */
  public List<String> schemas(String catalog) {
    return names("SHOW NAMESPACES IN " + Identifiers.quote(catalog), 0)
        .map(name -> Iterables.getLast(Identifiers.parts(name)))
        .sorted()
        .toList();
  }

  /** The names of the tables and views in the current schema, and of this session's views. */
  public List<String> tables() {
    return names("SHOW TABLES", 1).filter(name -> !Identifiers.isHidden(name)).sorted().toList();
  }

  /** The names of the tables and views in {@code schema} or {@code catalog.schema}. */
  public List<String> tables(String schema) {
    return spark.sql("SHOW TABLES IN " + Identifiers.quote(schema)).collect().rows().stream()
        .filter(row -> !row.getBoolean("isTemporary"))
        .map(row -> String.valueOf(row.get(1)))
        .filter(name -> !Identifiers.isHidden(name))
        .sorted()
        .toList();
  }

  /** The columns of a table or view. */
  public Schema columns(String table) {
    return spark.table(table).schema();
  }

  /** Whether there is a table or view of this name. */
  public boolean tableExists(String table) {
    try {
      Schema unused = columns(table);
      return true;
    } catch (QueryException e) {
      if (e.errorClass()
          .filter(List.of("TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND")::contains)
          .isPresent()) {
        return false;
      }
      throw e;
    }
  }

  /** The catalog in which a name without one is looked up. */
  public String currentCatalog() {
    return names("SELECT current_catalog()", 0).findFirst().orElseThrow();
  }

  /** The schema in which a name without one is looked up. */
  public String currentSchema() {
    return names("SELECT current_database()", 0).findFirst().orElseThrow();
  }

  private Stream<String> names(String sql, int column) {
    return spark.sql(sql).collect().column(column).values().stream().map(String::valueOf);
  }
}
