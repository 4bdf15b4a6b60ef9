package dev.kindling.jdbc.internal;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.kindling.ColumnInfo;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.Struct;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows that {@link DatabaseMetaData} gives for what the server has, under JDBC's columns. */
final class CatalogRows {
  private CatalogRows() {}

  static Frame catalogs(CatalogBrowser browser) {
    return Frame.of(Column.of("TABLE_CAT", Simple.STRING, browser.catalogs()));
  }

  static Frame schemas(CatalogBrowser browser, @Nullable String catalog, @Nullable String pattern) {
    FrameBuilder rows = Frame.builder("TABLE_SCHEM string, TABLE_CATALOG string");
    browser.schemas(catalog, pattern).forEach(schema -> rows.add(schema.name(), schema.catalog()));
    return rows.build();
  }

  static Frame tables(
      CatalogBrowser browser,
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String pattern,
      Predicate<String> wantsType) {
    NamePattern wanted = new NamePattern(pattern);
    FrameBuilder rows = Frame.builder(MetadataColumns.TABLES);
    for (CatalogBrowser.TableName view : browser.temporaryViews(catalog, schemaPattern, wanted)) {
      rows.add(
          null, null, view.name(), CatalogBrowser.TEMPORARY, null, null, null, null, null, null);
    }
    for (CatalogBrowser.SchemaName schema : browser.schemas(catalog, schemaPattern)) {
      List<CatalogBrowser.TableName> tables = browser.tables(schema, wanted);
      if (tables.isEmpty()) {
        continue;
      }
      Set<String> views = browser.views(schema);
      Map<String, String> comments = browser.comments(schema, tables);
      for (CatalogBrowser.TableName table : tables) {
        String type = views.contains(table.name()) ? CatalogBrowser.VIEW : CatalogBrowser.TABLE;
        rows.add(
            schema.catalog(),
            schema.name(),
            table.name(),
            type,
            comments.get(table.name()),
            null,
            null,
            null,
            null,
            null);
      }
    }
    return rows.build()
        .filter(row -> wantsType.test(String.valueOf(row.get("TABLE_TYPE"))))
        .arrange("TABLE_TYPE", "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME");
  }

  static Frame columns(
      CatalogBrowser browser,
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String pattern) {
    NamePattern wantedTables = new NamePattern(tablePattern);
    List<CatalogBrowser.TableName> tables =
        new ArrayList<>(browser.temporaryViews(catalog, schemaPattern, wantedTables));
    for (CatalogBrowser.SchemaName schema : browser.schemas(catalog, schemaPattern)) {
      tables.addAll(browser.tables(schema, wantedTables));
    }
    NamePattern wanted = new NamePattern(pattern);
    FrameBuilder rows = Frame.builder(MetadataColumns.COLUMNS);
    browser
        .columns(tables)
        .forEach(
            (table, columns) -> {
              for (int i = 0; i < columns.size(); i++) {
                if (wanted.matches(columns.get(i).name())) {
                  addColumn(rows, table, columns.get(i), i + 1);
                }
              }
            });
    return rows.build();
  }

  private static void addColumn(
      FrameBuilder rows, CatalogBrowser.TableName table, ColumnInfo column, int position) {
    JdbcTypes.Description type = JdbcTypes.of(column);
    CatalogBrowser.SchemaName schema = table.schema();
    rows.add(
        schema == null ? null : schema.catalog(),
        schema == null ? null : schema.name(),
        table.name(),
        column.name(),
        type.code(),
        type.name(),
        type.precision() == 0 ? null : type.precision(),
        /* BUFFER_LENGTH */ null,
        type.hasScale() ? type.scale() : null,
        type.isNumber() ? 10 : null,
        column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
        column.comment(),
        column.defaultValue(),
        /* SQL_DATA_TYPE */ null,
        /* SQL_DATETIME_SUB */ null,
        type.isText() ? Ints.saturatedCast(4L * type.precision()) : null,
        position,
        column.nullable() ? "YES" : "NO",
        /* SCOPE_CATALOG */ null,
        /* SCOPE_SCHEMA */ null,
        /* SCOPE_TABLE */ null,
        /* SOURCE_DATA_TYPE */ null,
        /* IS_AUTOINCREMENT, unknown */ "",
        /* IS_GENERATEDCOLUMN, unknown */ "");
  }

  /** Built-in and temporary functions are in no schema. Others are those of the current one. */
  static Frame functions(
      CatalogBrowser browser,
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String pattern) {
    NamePattern wantedSchemas = new NamePattern(schemaPattern);
    NamePattern wanted = new NamePattern(pattern);
    FrameBuilder rows = Frame.builder(MetadataColumns.FUNCTIONS);
    for (List<String> parts : browser.functions()) {
      String name = parts.get(parts.size() - 1);
      String itsCatalog = parts.size() > 2 ? parts.get(0) : "";
      String itsSchema = parts.size() > 1 ? parts.get(parts.size() - 2) : "";
      if ((catalog == null || catalog.equalsIgnoreCase(itsCatalog))
          && wantedSchemas.matches(itsSchema)
          && wanted.matches(name)) {
        rows.add(
            Strings.emptyToNull(itsCatalog),
            Strings.emptyToNull(itsSchema),
            name,
            null,
            DatabaseMetaData.functionResultUnknown,
            name);
      }
    }
    return rows.build().arrange("FUNCTION_CAT", "FUNCTION_SCHEM", "FUNCTION_NAME");
  }

  /**
   * In the order of their codes. Of those with one code, the one that a tool should declare is
   * first.
   */
  static Frame types() {
    FrameBuilder rows = Frame.builder(MetadataColumns.TYPE_INFO);
    for (Simple simple : Simple.values()) {
      JdbcTypes.Description type = JdbcTypes.of(simple);
      String prefix =
          switch (simple) {
            case STRING -> "'";
            case BINARY -> "X'";
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NTZ -> type.name() + " '";
            default -> null;
          };
      addType(rows, type, prefix, null);
    }
    addType(rows, JdbcTypes.of(new DataType.Decimal(38, 38)), null, "precision,scale");
    addType(
        rows,
        new JdbcTypes.Description(Types.VARCHAR, "VARCHAR", String.class, Integer.MAX_VALUE, 0),
        "'",
        "length");
    addType(
        rows,
        new JdbcTypes.Description(Types.CHAR, "CHAR", String.class, Integer.MAX_VALUE, 0),
        "'",
        "length");
    addType(rows, new JdbcTypes.Description(Types.ARRAY, "ARRAY", Array.class, 0, 0), null, null);
    addType(
        rows, new JdbcTypes.Description(Types.STRUCT, "STRUCT", Struct.class, 0, 0), null, null);
    addType(rows, new JdbcTypes.Description(Types.OTHER, "MAP", Map.class, 0, 0), null, null);
    return rows.build().arrange("DATA_TYPE");
  }

  private static void addType(
      FrameBuilder rows,
      JdbcTypes.Description type,
      @Nullable String prefix,
      @Nullable String parameters) {
    rows.add(
        type.name(),
        type.code(),
        type.precision() == 0 ? null : type.precision(),
        prefix,
        prefix == null ? null : "'",
        parameters,
        DatabaseMetaData.typeNullable,
        /* CASE_SENSITIVE */ type.isText(),
        type.isText() ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic,
        /* UNSIGNED_ATTRIBUTE */ false,
        /* FIXED_PREC_SCALE */ false,
        /* AUTO_INCREMENT */ false,
        /* LOCAL_TYPE_NAME */ null,
        /* MINIMUM_SCALE */ 0,
        type.scale(),
        /* SQL_DATA_TYPE */ null,
        /* SQL_DATETIME_SUB */ null,
        type.isNumber() ? 10 : null);
  }
}
