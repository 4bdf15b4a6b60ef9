package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

/** Real clients, each used as its own manual says. */
@Tag("soak")
class JdbcClientsIT extends JdbcTest {
  private static final LocalDate DAY = LocalDate.of(2024, 2, 29);

  public record Person(long id, String name, LocalDate born) {}

  private static void createPeople(String table) throws SQLException {
    run(
        "create table "
            + table
            + " (id bigint comment 'the key', name varchar(20), born date) using parquet");
  }

  @Test
  void jdbiWritesABatchAndMapsRecords() throws SQLException {
    createPeople("of_jdbi");
    List<Person> people = List.of(new Person(1, "O'Hara", DAY), new Person(2, null, null));
    try (Handle handle = Jdbi.create(url()).open()) {
      var batch = handle.prepareBatch("insert into of_jdbi values (:id, :name, :born)");
      people.forEach(person -> batch.bindMethods(person).add());
      assertThat(batch.execute()).containsExactly(1, 1);
      assertThat(
              handle
                  .createQuery("select * from of_jdbi where id in (<ids>) order by id")
                  .bindList("ids", 1, 2)
                  .map(ConstructorMapper.of(Person.class))
                  .list())
          .isEqualTo(people);
    }
  }

  @Test
  void springWritesABatchMapsRecordsAndKnowsTheErrors() throws SQLException {
    createPeople("of_spring");
    JdbcTemplate template = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    String insert = "insert into of_spring values (?, ?, ?)";
    assertThat(template.batchUpdate(insert, List.of(values(1, "a", DAY), values(2, null, null))))
        .containsExactly(1, 1);
    assertThat(
            template.query(
                "select * from of_spring where name <=> ? or born = ? order by id",
                new DataClassRowMapper<>(Person.class),
                null,
                DAY))
        .containsExactly(new Person(1, "a", DAY), new Person(2, null, null));
    assertThatThrownBy(() -> template.queryForList("select nothing"))
        .isInstanceOf(BadSqlGrammarException.class);
    assertThatThrownBy(() -> template.update(insert, 0.5, "a", DAY))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void jooqInsertsAndSelects() throws SQLException {
    createPeople("of_jooq");
    DSLContext sql = DSL.using(connection, SQLDialect.MYSQL);
    var table = DSL.table(DSL.name("of_jooq"));
    var id = DSL.field(DSL.name("id"), Long.class);
    var born = DSL.field(DSL.name("born"), LocalDate.class);
    assertThat(sql.insertInto(table, id, born).values(1L, DAY).values(2L, null).execute())
        .isEqualTo(2);
    assertThat(sql.select(id, born).from(table).where(born.eq(DAY)).fetchMap(id, born))
        .isEqualTo(Map.of(1L, DAY));
  }

  @Test
  void schemaCrawlerFindsATableAndItsColumns() throws Exception {
    createPeople("crawled");
    var options =
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLimitOptions(
                LimitOptionsBuilder.builder()
                    .includeSchemas(Pattern.compile(".*" + schema))
                    .includeTables(Pattern.compile(".*crawled"))
                    .toOptions());
    try (Connection own = DriverManager.getConnection(url())) {
      var table =
          Iterables.getOnlyElement(
              SchemaCrawlerUtility.getCatalog(
                      DatabaseConnectionSources.fromConnection(own), options)
                  .getTables());
      assertThat(table.getColumns())
          .extracting(
              column ->
                  column.getName()
                      + " "
                      + column.getColumnDataType()
                      + column.getWidth()
                      + " "
                      + column.getRemarks())
          .containsExactly("id BIGINT the key", "name VARCHAR(20) ", "born DATE ");
    }
  }
}
