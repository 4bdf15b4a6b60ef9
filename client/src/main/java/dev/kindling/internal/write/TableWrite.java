package dev.kindling.internal.write;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.Destination.TableName;
import dev.kindling.internal.driver.ForgetTable;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the table that a name means, and the way to write it. */
final class TableWrite {
  private static final String SESSION_CATALOG = "spark_catalog";

  /** The session catalogs that keep tables of plain files where Spark's own does. */
  private static final Set<String> USUAL_CATALOGS =
      Set.of(
          "builtin",
          "org.apache.spark.sql.delta.catalog.DeltaCatalog",
          "org.apache.iceberg.spark.SparkSessionCatalog");

  private TableWrite() {}

  static OptionalLong run(WriteRun run, List<String> given) {
    Session session = run.session;
    List<String> parts = qualified(session, given);
    String table = parts.stream().map(Identifiers::inSql).collect(Collectors.joining("."));
    boolean exists = exists(session, table);
    if (exists && run.request.mode() == WriteMode.CREATE) {
      throw Writes.alreadyExists(run, "TABLE_OR_VIEW_ALREADY_EXISTS", "42P07");
    }
    Existing existing = exists ? describe(session, table) : null;
    boolean inSessionCatalog = parts.get(0).equalsIgnoreCase(SESSION_CATALOG);
    String catalog =
        session
            .confIfTold("spark.sql.catalog." + parts.get(0))
            .orElse(inSessionCatalog ? "builtin" : "");
    String asked = run.request.format() == null ? null : Formats.name(run.request.format());
    String format;
    if (existing != null) {
      format = existing.format();
      if (existing.isView()) {
        throw new IllegalArgumentException(
            String.join(".", given) + " is a view. Write to a table.");
      }
      if (asked != null && !format.isEmpty() && !asked.equals(format)) {
        throw Writes.otherFormat(run, format, asked);
      }
    } else if (!inSessionCatalog && catalog.startsWith("org.apache.iceberg.")) {
      format = "iceberg";
    } else {
      format = asked != null ? asked : Writes.defaultFormat(session);
    }
    Writes.requireSupported(run, format, exists);

    boolean stageable =
        Formats.isPlainFiles(format)
            || (format.equals("delta") && !exists && !run.request.options().containsKey("path"));
    if (stageable && inSessionCatalog && parts.size() == 3 && USUAL_CATALOGS.contains(catalog)) {
      Optional<OptionalLong> written =
          FileTableWrite.attempt(run, new TableName(parts.get(1), parts.get(2)), format, existing);
      if (written.isPresent()) {
        return written.get();
      }
    }
    if (!Formats.isTransactional(format)) {
      return CatalogWrite.run(run, table, format, existing);
    }
    return existing == null
        ? TransactionalWrite.create(run, table, format)
        : TransactionalWrite.run(run, table, existing);
  }

  /** The catalog, schema and name. With all three, no temporary view can stand in the way. */
  private static List<String> qualified(Session session, List<String> given) {
    String first = given.get(0);
    if (given.size() > 1
        && (first.equalsIgnoreCase(SESSION_CATALOG)
            || session.confIfTold("spark.sql.catalog." + first).isPresent())) {
      return given;
    }
    if (given.size() > 2) {
      return given;
    }
    Row current =
        session.commands().ask("SELECT current_catalog(), current_database()").rows().get(0);
    List<String> parts = new ArrayList<>(List.of(String.valueOf(current.get(0))));
    String schema = Objects.toString(current.get(1), "");
    if (given.size() == 1 && !schema.isEmpty()) {
      parts.addAll(Identifiers.parts(schema));
    }
    parts.addAll(given);
    return parts;
  }

  static boolean exists(Session session, String table) {
    return Objects.equals(
        session.collect(SqlRelation.tableExists(table).plan()).column(0).get(0), true);
  }

  static Map<String, String> properties(Session session, String table) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (Row row : session.commands().ask("SHOW TBLPROPERTIES " + table).rows()) {
      properties.put(String.valueOf(row.get(0)), String.valueOf(row.get(1)));
    }
    return properties;
  }

  static Existing describe(Session session, String table) {
    Frame description = session.commands().ask("DESCRIBE TABLE EXTENDED " + table);
    if (Formats.isPlainFiles(Existing.format(description))) {
      // The session remembers such a table's columns and files, and another may have changed them.
      List<String> parts = Identifiers.parts(table);
      if (parts.size() != 3
          || session
              .commands()
              .driver()
              .attempt(new ForgetTable(new TableName(parts.get(1), parts.get(2))))
              .isEmpty()) {
        session.commands().run(new Action.Sql("REFRESH TABLE " + table));
      }
    }
    Schema schema = session.describe(SqlRelation.table(table).plan()).schema();
    return Existing.described(schema, description);
  }
}
