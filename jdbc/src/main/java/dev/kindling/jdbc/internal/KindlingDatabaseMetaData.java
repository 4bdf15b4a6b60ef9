package dev.kindling.jdbc.internal;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.tools.Release;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's server has. Only a lost connection makes a method throw. What Spark lacks,
 * such as keys and indexes, gives no rows.
 */
public final class KindlingDatabaseMetaData extends Capabilities {
  private final KindlingConnection connection;
  private final JdbcSession session;

  KindlingDatabaseMetaData(KindlingConnection connection) {
    this.connection = connection;
    this.session = connection.session();
  }

  /** One of the numbers of a version, from 0, or 0 if it has too few. */
  public static int versionPart(String version, int part) {
    return Pattern.compile("\\d{1,9}")
        .matcher(version)
        .results()
        .skip(part)
        .findFirst()
        .map(number -> Integer.parseInt(number.group()))
        .orElse(0);
  }

  private ResultSet browse(Function<CatalogBrowser, Frame> listing) throws SQLException {
    return session.read(
        new CallControl(0),
        spark -> {
          CatalogBrowser browser = new CatalogBrowser(spark);
          KindlingResultSet rows = KindlingResultSet.of(listing.apply(browser), session.zone);
          browser.warnings.forEach(rows.warnings::add);
          return rows;
        });
  }

  private ResultSet noRows(String columns) {
    return KindlingResultSet.of(Frame.builder(columns).build(), session.zone);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return connection.url();
  }

  @Override
  public String getUserName() throws SQLException {
    return session.call(
        spark -> String.valueOf(spark.sql("SELECT current_user()").collect().column(0).get(0)));
  }

  @Override
  public boolean isReadOnly() {
    return session.readOnly;
  }

  @Override
  public String getDatabaseProductVersion() {
    return session.spark.version();
  }

  @Override
  public int getDatabaseMajorVersion() {
    return versionPart(getDatabaseProductVersion(), 0);
  }

  @Override
  public int getDatabaseMinorVersion() {
    return versionPart(getDatabaseProductVersion(), 1);
  }

  @Override
  public String getDriverVersion() {
    return Release.version();
  }

  @Override
  public int getDriverMajorVersion() {
    return versionPart(getDriverVersion(), 0);
  }

  @Override
  public int getDriverMinorVersion() {
    return versionPart(getDriverVersion(), 1);
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return browse(CatalogRows::catalogs);
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas)
      throws SQLException {
    return browse(browser -> CatalogRows.schemas(browser, catalog, schemas));
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      String @Nullable [] types)
      throws SQLException {
    Predicate<String> wanted =
        type -> types == null || Arrays.stream(types).anyMatch(type::equalsIgnoreCase);
    return browse(browser -> CatalogRows.tables(browser, catalog, schemas, tables, wanted));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      @Nullable String columns)
      throws SQLException {
    return browse(browser -> CatalogRows.columns(browser, catalog, schemas, tables, columns));
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schemas, @Nullable String functions)
      throws SQLException {
    return browse(browser -> CatalogRows.functions(browser, catalog, schemas, functions));
  }

  @Override
  public ResultSet getTableTypes() {
    Column types =
        Column.ofStrings(
            "TABLE_TYPE", CatalogBrowser.TEMPORARY, CatalogBrowser.TABLE, CatalogBrowser.VIEW);
    return KindlingResultSet.of(Frame.of(types), session.zone);
  }

  @Override
  public ResultSet getTypeInfo() {
    return KindlingResultSet.of(CatalogRows.types(), session.zone);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schemas, String procedures) {
    return noRows(MetadataColumns.PROCEDURES);
  }

  @Override
  public ResultSet getProcedureColumns(
      String catalog, String schemas, String procedures, String columns) {
    return noRows(MetadataColumns.PROCEDURE_COLUMNS);
  }

  @Override
  public ResultSet getColumnPrivileges(
      String catalog, String schema, String table, String columns) {
    return noRows(MetadataColumns.COLUMN_PRIVILEGES);
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schemas, String tables) {
    return noRows(MetadataColumns.TABLE_PRIVILEGES);
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable) {
    return noRows(MetadataColumns.ROW_IDENTIFIERS);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table) {
    return noRows(MetadataColumns.ROW_IDENTIFIERS);
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) {
    return noRows(MetadataColumns.PRIMARY_KEYS);
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table) {
    return noRows(MetadataColumns.FOREIGN_KEYS);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table) {
    return noRows(MetadataColumns.FOREIGN_KEYS);
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parent,
      String catalog,
      String schema,
      String table) {
    return noRows(MetadataColumns.FOREIGN_KEYS);
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate) {
    return noRows(MetadataColumns.INDEXES);
  }

  @Override
  public ResultSet getUDTs(String catalog, String schemas, String names, int[] types) {
    return noRows(MetadataColumns.NAMED_TYPES);
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schemas, String names) {
    return noRows(MetadataColumns.SUPER_TYPES);
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schemas, String tables) {
    return noRows(MetadataColumns.SUPER_TABLES);
  }

  @Override
  public ResultSet getAttributes(String catalog, String schemas, String names, String attributes) {
    return noRows(MetadataColumns.ATTRIBUTES);
  }

  @Override
  public ResultSet getClientInfoProperties() {
    return noRows(MetadataColumns.CLIENT_INFO);
  }

  @Override
  public ResultSet getFunctionColumns(
      String catalog, String schemas, String functions, String columns) {
    return noRows(MetadataColumns.FUNCTION_COLUMNS);
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schemas, String tables, String columns) {
    return noRows(MetadataColumns.PSEUDO_COLUMNS);
  }
}
