package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlFragments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns that a write stores, each as SQL over the given rows. Immutable. */
record StoredColumns(List<Column> columns) {
  /**
   * One stored column.
   *
   * @param kept whether the target has this column already, with this type
   */
  record Column(
      String name, DataType type, String sql, Map<String, String> metadata, boolean kept) {
    Column withSql(String changed) {
      return new Column(name, type, changed, metadata, kept);
    }
  }

  /** The rows' own columns. */
  static StoredColumns of(Schema rows) {
    if (rows.size() == 0) {
      throw new IllegalArgumentException("the table has no columns.");
    }
    Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : rows.names()) {
      String twin = seen.put(name, name);
      if (twin != null) {
        throw new IllegalArgumentException(
            "Spark cannot tell the columns `%s` and `%s` apart. Give one another name."
                .formatted(twin, name));
      }
    }
    return new StoredColumns(
        IntStream.range(0, rows.size())
            .mapToObj(
                i ->
                    new Column(
                        rows.field(i).name(),
                        rows.field(i).type(),
                        Action.Rows.input(i),
                        Map.of(),
                        false))
            .toList());
  }

  Optional<Column> find(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** These columns with the target's names, order and types. Any that it lacks come last. */
  StoredColumns into(Existing target, boolean mayLack, boolean mayAdd) {
    List<String> missing =
        target.schema().names().stream().filter(name -> find(name).isEmpty()).toList();
    List<Column> extra =
        columns.stream()
            .filter(column -> NestedValues.field(target.schema(), column.name()).isEmpty())
            .toList();
    if ((!mayLack && !missing.isEmpty()) || (!mayAdd && !extra.isEmpty())) {
      throw new IllegalArgumentException(
          "the columns differ from the target's.\n  missing: %s\n  not in the target: %s\n  Add, rename or drop columns first. Only an overwrite of all rows can change the target's columns."
              .formatted(
                  Names.list(missing), Names.list(extra.stream().map(Column::name).toList())));
    }
    List<Column> stored = new ArrayList<>();
    for (Field field : target.schema().fields()) {
      find(field.name()).ifPresent(given -> stored.add(converted(given, field, target, mayAdd)));
    }
    stored.addAll(extra);
    return new StoredColumns(stored);
  }

  private static Column converted(Column given, Field field, Existing target, boolean mayAdd) {
    String sql;
    try {
      sql = Conversions.convert(given.sql(), given.type(), field.type(), field.name());
    } catch (IllegalArgumentException otherFields) {
      if (!mayAdd) {
        throw otherFields;
      }
      return given;
    }
    // These types have narrower forms, such as "interval day", which only the server's text shows.
    String declared = target.declaredTypes().getOrDefault(field.name(), "");
    if (declared.matches("interval (?!year to month|day to second)[a-z ]+|time\\([0-5]\\)")) {
      String narrow = "CAST(" + sql + " AS " + declared + ")";
      sql =
          Refusals.unless(
              "%s <> %s".formatted(SqlFragments.cast(narrow, field.type()), sql),
              Refusals.raise(
                  "column `%s` is %s in the target, which cannot hold "
                      .formatted(field.name(), declared),
                  sql,
                  "."),
              narrow);
    }
    // Spark would cut spaces off the end to make text fit.
    if (declared.matches("(var)?char\\(\\d+\\)")) {
      sql =
          Refusals.unless(
              "length(%s) > %s".formatted(sql, declared.replaceAll("\\D", "")),
              Refusals.raise(
                  "column `%s` is %s in the target, which cannot hold \""
                      .formatted(field.name(), declared),
                  sql,
                  "\"."),
              sql);
    }
    return new Column(field.name(), field.type(), sql, target.metadata(field.name()), true);
  }

  /**
   * These columns, to replace all of a table's rows. One that the table has keeps its comment, and
   * its type if that holds every value of the given type. With the same names the table's order
   * stays.
   */
  StoredColumns replacing(Existing target) {
    List<Column> stored = new ArrayList<>();
    for (Column given : columns) {
      Field field = NestedValues.field(target.schema(), given.name()).orElse(null);
      if (field == null) {
        stored.add(given);
      } else if (Conversions.alwaysFits(given.type(), field.type())) {
        stored.add(converted(given, field, target, false));
      } else {
        stored.add(
            new Column(
                field.name(), given.type(), given.sql(), target.metadata(field.name()), false));
      }
    }
    List<String> order = target.schema().names();
    if (stored.size() == order.size()
        && stored.stream().allMatch(column -> order.contains(column.name()))) {
      stored.sort(Comparator.comparingInt(column -> order.indexOf(column.name())));
    }
    return new StoredColumns(stored);
  }

  /** Whether these are exactly the target's columns. */
  boolean areThoseOf(Existing target) {
    return names().equals(target.schema().names()) && columns.stream().allMatch(Column::kept);
  }

  /** A table of plain files has its partition columns last. */
  StoredColumns withLast(List<String> partitionBy) {
    return new StoredColumns(
        columns.stream()
            .sorted(Comparator.comparingInt(column -> partitionBy.indexOf(column.name())))
            .toList());
  }

  StoredColumns within(FormatLimits limits, List<String> partitionBy) {
    boolean alone = columns.size() - partitionBy.size() == 1;
    return map(
        column ->
            column.withSql(
                partitionBy.contains(column.name())
                    ? limits.partition(column.sql(), column.type(), column.name())
                    : limits.data(column.sql(), column.type(), column.name(), alone)));
  }

  /** Fails the write if two rows have the same keys, as they are to be stored. */
  StoredColumns uniqueBy(List<String> keys) {
    List<Column> parts = keys.stream().map(key -> find(key).orElseThrow()).toList();
    String twice =
        "count(1) OVER (PARTITION BY %s) > 1"
            .formatted(parts.stream().map(Column::sql).collect(Collectors.joining(", ")));
    String shown =
        parts.stream()
            .map(
                key ->
                    SqlFragments.string(key.name() + " = ")
                        + " || "
                        + SqlFragments.brief(key.sql()))
            .collect(Collectors.joining(" || ', ' || "));
    String refusal =
        Refusals.raise(
            "more than one of the given rows has the key ",
            shown,
            ".\n  Keep one for each key first, as with arrange(...).distinctBy(...).");
    Column first = parts.get(0);
    return map(
        column ->
            column.equals(first)
                ? column.withSql(Refusals.unless(twice, refusal, column.sql()))
                : column);
  }

  /** Fails the write if one of these columns has a null. */
  StoredColumns requiring(List<String> names) {
    return map(
        column ->
            names.contains(column.name())
                ? column.withSql(
                    "coalesce(%s, %s)"
                        .formatted(
                            column.sql(),
                            Refusals.raise(
                                "column `%s` is NOT NULL in the target, and cannot hold "
                                    .formatted(column.name()),
                                "NULL",
                                ".\n  Replace the nulls, or allow them with ALTER TABLE ... ALTER COLUMN ... DROP NOT NULL.")))
                : column);
  }

  private StoredColumns map(UnaryOperator<Column> change) {
    return new StoredColumns(columns.stream().map(change).toList());
  }

  List<Action.SqlColumn> sql() {
    return columns.stream()
        .map(column -> new Action.SqlColumn(column.name(), column.sql(), column.metadata()))
        .toList();
  }
}
