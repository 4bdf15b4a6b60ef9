package dev.kindling.jdbc.internal;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.kindling.ColumnInfo;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.frame.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lists what the server has, for one call of {@link DatabaseMetaData}. What cannot be read is left
 * out with a warning, so that it hides nothing else.
 */
final class CatalogBrowser {
  static final String TABLE = "TABLE";
  static final String VIEW = "VIEW";
  static final String TEMPORARY = "LOCAL TEMPORARY";

  /** Spark's analyzer takes a step for each table of a join, and gives up after 100. */
  private static final int TABLES_IN_ONE_QUERY = 50;

  private static final String HIDDEN = "__kindling_";
  private static final String SEPARATOR = HIDDEN + "next_table";
  private static final Pattern CATALOG_SETTING = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  /** A comment may have several lines, and ends where the next known entry begins. */
  private static final Pattern COMMENT =
      Pattern.compile(
          "(?ms)^Comment: (.*?)\\n(?=(?:Location|Provider|Owner|Collation|Schema|Statistics|Serde Library|Table Properties|Partition \\w+|View [\\w ]+): |\\z)");

  record SchemaName(String catalog, String name) {
    String quoted() {
      return SqlNames.qualified(List.of(catalog, name));
    }
  }

  /** A temporary view is in no schema. */
  record TableName(@Nullable SchemaName schema, String name) {
    String quoted() {
      return SqlNames.qualified(
          schema == null ? List.of(name) : List.of(schema.catalog(), schema.name(), name));
    }
  }

  final List<String> warnings = new ArrayList<>();
  private final Spark spark;

  CatalogBrowser(Spark spark) {
    this.spark = spark;
  }

  /** Spark lists only the catalogs that the session has used, so its settings name the others. */
  List<String> catalogs() {
    Set<String> names = new TreeSet<>(spark.catalog().catalogs());
    for (String key : quietly(() -> List.copyOf(spark.conf().all().keySet()))) {
      Matcher setting = CATALOG_SETTING.matcher(key);
      if (setting.matches()) {
        names.add(setting.group(1));
      }
    }
    return List.copyOf(names);
  }

  /** In order. A null catalog means all. */
  List<SchemaName> schemas(@Nullable String catalog, @Nullable String pattern) {
    NamePattern wanted = new NamePattern(pattern);
    List<SchemaName> found = new ArrayList<>();
    for (String known : catalogs()) {
      if (catalog == null || catalog.equalsIgnoreCase(known)) {
        for (String name :
            orWarn(
                "catalog " + known,
                () -> spark.catalog().schemas(SqlNames.qualified(List.of(known))))) {
          if (wanted.matches(name)) {
            found.add(new SchemaName(known, name));
          }
        }
      }
    }
    return found;
  }

  /** The tables and views of a schema, in order. */
  List<TableName> tables(SchemaName schema, NamePattern wanted) {
    return orWarn("schema " + schema.name(), () -> spark.catalog().tables(schema.quoted())).stream()
        .filter(wanted::matches)
        .map(name -> new TableName(schema, name))
        .toList();
  }

  /** This session's temporary views, unless the catalog or the pattern asks for a named place. */
  List<TableName> temporaryViews(
      @Nullable String catalog, @Nullable String schemaPattern, NamePattern wanted) {
    if (!Strings.isNullOrEmpty(catalog) || !new NamePattern(schemaPattern).matches("")) {
      return List.of();
    }
    return orWarn("the temporary views", () -> rows("SHOW VIEWS IN spark_catalog.default")).stream()
        .filter(row -> row.getBoolean("isTemporary"))
        .map(row -> String.valueOf(row.get(1)))
        .filter(name -> wanted.matches(name) && !name.startsWith(HIDDEN))
        .sorted()
        .map(name -> new TableName(null, name))
        .toList();
  }

  /** The names of a schema's views. A catalog that has no views refuses the question. */
  Set<String> views(SchemaName schema) {
    return quietly(() -> rows("SHOW VIEWS IN " + schema.quoted())).stream()
        .filter(row -> !row.getBoolean("isTemporary"))
        .map(row -> String.valueOf(row.get(1)))
        .collect(Collectors.toSet());
  }

  /** The comments of some of a schema's tables, by name, if its catalog tells them all at once. */
  Map<String, String> comments(SchemaName schema, List<TableName> tables) {
    List<String> names = Lists.transform(tables, TableName::name);
    boolean few =
        names.size() <= TABLES_IN_ONE_QUERY
            && names.stream().allMatch(name -> name.matches("\\w+"));
    String pattern = few ? String.join("|", names) : "*";
    Map<String, String> comments = new HashMap<>();
    for (Row row :
        quietly(
            () -> rows("SHOW TABLE EXTENDED IN " + schema.quoted() + " LIKE '" + pattern + "'"))) {
      Matcher comment = COMMENT.matcher(String.valueOf(row.get(3)));
      if (!row.getBoolean("isTemporary") && comment.find()) {
        comments.put(String.valueOf(row.get(1)), comment.group(1));
      }
    }
    return comments;
  }

  /** The columns of each table that can be read, in the order of the tables. */
  Map<TableName, List<ColumnInfo>> columns(List<TableName> tables) {
    Map<TableName, List<ColumnInfo>> found = new LinkedHashMap<>();
    for (List<TableName> some : Lists.partition(tables, TABLES_IN_ONE_QUERY)) {
      addColumns(some, found);
    }
    return found;
  }

  /** One query over all the tables is described, and never run. If that fails, each half is. */
  private void addColumns(List<TableName> tables, Map<TableName, List<ColumnInfo>> found) {
    List<ColumnInfo> all;
    try {
      StringJoiner columns = new StringJoiner(", ");
      StringJoiner sources = new StringJoiner(" CROSS JOIN ");
      for (int i = 0; i < tables.size(); i++) {
        columns.add("t" + i + ".*, 0 AS " + SEPARATOR);
        sources.add(tables.get(i).quoted() + " t" + i);
      }
      all = spark.sql("SELECT " + columns + " FROM " + sources).columnInfo();
    } catch (QueryException | IllegalArgumentException e) {
      if (tables.size() == 1) {
        warn("table " + tables.get(0).name(), e);
      } else {
        addColumns(tables.subList(0, tables.size() / 2), found);
        addColumns(tables.subList(tables.size() / 2, tables.size()), found);
      }
      return;
    }
    Iterator<TableName> next = tables.iterator();
    int start = 0;
    for (int at = 0; at < all.size(); at++) {
      if (all.get(at).name().equals(SEPARATOR)) {
        found.put(next.next(), all.subList(start, at));
        start = at + 1;
      }
    }
  }

  /**
   * The functions that SQL can call here, each as the parts of its name. Operators are left out.
   */
  List<List<String>> functions() {
    return orWarn("the functions", () -> rows("SHOW FUNCTIONS")).stream()
        .map(row -> SqlNames.parts(String.valueOf(row.get(0))))
        .filter(parts -> !parts.isEmpty() && parts.get(parts.size() - 1).matches("(?U)\\w+"))
        .toList();
  }

  private List<Row> rows(String sql) {
    return spark.sql(sql).collect().rows();
  }

  private <T> List<T> orWarn(String what, Supplier<List<T>> list) {
    try {
      return list.get();
    } catch (QueryException | IllegalArgumentException e) {
      warn(what, e);
      return List.of();
    }
  }

  /** For questions that not every server answers. */
  private static <T> List<T> quietly(Supplier<List<T>> list) {
    try {
      return list.get();
    } catch (QueryException e) {
      return List.of();
    }
  }

  private void warn(String what, RuntimeException error) {
    warnings.add("Left out " + what + ", which could not be read: " + error.getMessage());
  }
}
