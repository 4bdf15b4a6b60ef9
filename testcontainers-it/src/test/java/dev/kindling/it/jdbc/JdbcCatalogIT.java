package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.support.Servers;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("soak")
class JdbcCatalogIT extends JdbcTest {
  private static final int TABLES = Integer.getInteger("it.tables", 120);

  /** The calls that DBeaver's generic driver makes, by its source. DBeaver itself does not run. */
  @Test
  void dbeaversSequenceOfCallsFindsATableAndItsRows() throws SQLException {
    run("create view my_view (a comment 'first', b) as values (1, 'x'), (2, null)");
    run("create view myxview as select 1 other");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(
            values(
                metadata.getDatabaseProductName(),
                metadata.getCatalogTerm(),
                metadata.getSchemaTerm(),
                metadata.getIdentifierQuoteString(),
                metadata.supportsTransactions()))
        .containsExactly("Apache Spark", "catalog", "schema", "`", false);
    assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME")).contains("STRING", "DECIMAL");
    assertThat(rows(metadata.getTableTypes())).containsExactly("LOCAL TEMPORARY", "TABLE", "VIEW");
    String catalog = connection.getCatalog();
    assertThat(rows(metadata.getCatalogs())).contains(catalog);
    assertThat(rows(metadata.getSchemas(catalog, null), "TABLE_SCHEM"))
        .contains(connection.getSchema());

    String escape = metadata.getSearchStringEscape();
    String inSchema = schema.replace("_", escape + "_");
    assertThat(rows(metadata.getTables(catalog, inSchema, "my%", null), "TABLE_NAME"))
        .containsExactly("my_view", "myxview");
    assertThat(
            rows(
                metadata.getColumns(catalog, inSchema, "my" + escape + "_view", "%"),
                "COLUMN_NAME",
                "IS_NULLABLE",
                "REMARKS"))
        .containsExactly("a NO first", "b YES null");
    for (ResultSet none :
        List.of(
            metadata.getPrimaryKeys(catalog, schema, "my_view"),
            metadata.getImportedKeys(catalog, schema, "my_view"),
            metadata.getIndexInfo(catalog, schema, "my_view", false, true),
            metadata.getProcedures(catalog, inSchema, "%"),
            metadata.getFunctions(catalog, inSchema, "%"))) {
      assertThat(rows(none)).isEmpty();
    }

    Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    statement.setMaxRows(200);
    assertThat(statement.execute("SELECT x.* FROM " + catalog + "." + schema + ".my_view x"))
        .isTrue();
    assertThat(rows(statement.getResultSet())).containsExactly("1 x", "2 null");
    assertThat(values(statement.getMoreResults(), statement.getUpdateCount()))
        .containsExactly(false, -1);
  }

  @Test
  void aTemporaryViewIsListedOnceAndInNoSchema() throws SQLException {
    run("create temporary view passing as select 1 n");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(rows(metadata.getTables("", "%", "passing", null), "TABLE_SCHEM", "TABLE_TYPE"))
        .containsExactly("null LOCAL TEMPORARY");
    assertThat(rows(metadata.getColumns("", "", "passing", null), "COLUMN_NAME"))
        .containsExactly("n");
    assertThat(rows(metadata.getTables(null, schema, "passing", null))).isEmpty();
  }

  @Test
  void aCatalogThatCannotBeLoadedHidesNoOther() throws SQLException {
    try (Connection other = DriverManager.getConnection(url())) {
      prepare(other, "set spark.sql.catalog.broken=no.such.Catalog").execute();
      ResultSet schemas = other.getMetaData().getSchemas();
      assertThat((Throwable) schemas.getWarnings()).hasMessageContaining("broken");
      assertThat(rows(schemas, "TABLE_SCHEM")).contains(schema);
    }
  }

  @Test
  void manyTablesTakeFewCallsAndABrokenOneHidesNoOther() throws Exception {
    Spark spark = connection.unwrap(Spark.class);
    try (Gateway gateway = new Gateway(Servers.local());
        Connection through = DriverManager.getConnection(jdbcUrl(gateway.url()))) {
      IntStream.range(0, TABLES)
          .parallel()
          .forEach(i -> spark.sql("create table many" + i + " (a int, b string) using parquet"));
      run("create view many_broken as select * from many0");
      run("drop table many0");
      gateway.calls.clear();
      assertThat(rows(through.getMetaData().getTables(null, schema, "many%", null)))
          .hasSize(TABLES);
      ResultSet columns = through.getMetaData().getColumns(null, schema, "many%", "%");
      assertThat((Throwable) columns.getWarnings()).hasMessageContaining("many_broken");
      assertThat(rows(columns)).hasSize(2 * (TABLES - 1));
      assertThat(gateway.calls.count("ExecutePlan") + gateway.calls.count("AnalyzePlan"))
          .isLessThan(45 + TABLES / 50);
    }
  }
}
