package dev.kindling.it;

import static org.apache.spark.sql.functions.*;

import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;

/** Prints what Spark's own JVM client gives for some pipelines, a row on each line. */
final class OfficialClient {
  static final String DATA =
      """
      select id, if(id % 7 = 0, null, id * 1.5d - 20) x, element_at(array('ab', ' Cd ', null, 'e,f'), int(id % 4) + 1) s, id % 3 k,
        date_add(date'2024-01-30', int(id * 11)) d, timestamp'2024-03-10 01:02:03' + make_dt_interval(0, int(id * 5)) t,
        sequence(int(id % 4), 0) a, map('n', id) m
      from range(30)""";

  private OfficialClient() {}

  public static void main(String[] arguments) {
    SparkSession spark =
        SparkSession.builder()
            .remote(System.getenv("SPARK_REMOTE").replace("127.0.0.1", "localhost"))
            .getOrCreate();
    pipelines(spark, spark.sql(DATA))
        .forEach(
            (name, rows) ->
                rows.select(to_json(struct("*")))
                    .collectAsList()
                    .forEach(row -> System.out.println(name + " " + row.getString(0))));
    System.exit(0);
  }

  private static Dataset<Row> values(Dataset<Row> data, Column... columns) {
    return data.select(
        IntStream.range(0, columns.length)
            .mapToObj(i -> columns[i].as("c" + i))
            .toArray(Column[]::new));
  }

  @SuppressWarnings("deprecation") // Scala's lambdas are out of Java's reach, so those are SQL.
  private static Map<String, Dataset<Row>> pipelines(SparkSession spark, Dataset<Row> data) {
    Column id = col("id");
    Column x = col("x");
    Column s = col("s");
    Column d = col("d");
    Column t = col("t");
    Column a = col("a");
    Map<String, Dataset<Row>> all = new LinkedHashMap<>();
    all.put(
        "arithmetic",
        values(
            data,
            x.plus(1),
            x.minus(id),
            x.multiply(2),
            id.divide(4),
            id.minus(9).mod(4),
            negate(x)));
    all.put(
        "comparison",
        values(
            data,
            x.equalTo(1),
            x.notEqual(1),
            x.lt(1),
            x.leq(1),
            x.gt(1),
            x.geq(1),
            x.eqNullSafe(null),
            x.between(0, 5),
            s.isin("ab", "x")));
    all.put(
        "logic",
        values(data, x.gt(0).and(s.isNull()), x.gt(0).or(s.isNotNull()), not(x.gt(0)), isnan(x)));
    all.put(
        "conditions",
        values(
            data,
            when(x.gt(0), "up").otherwise("down"),
            when(x.gt(9), 1).when(x.gt(0), 2),
            nullif(id, lit(3)),
            greatest(x, id),
            least(x, lit(0))));
    all.put(
        "maths",
        values(
            data,
            abs(x),
            signum(x),
            floor(x),
            ceil(x),
            round(x, 0),
            bround(x, 0),
            sqrt(id),
            pow(x, 2),
            exp(x),
            log(id),
            log10(id)));
    all.put(
        "text",
        values(
            data,
            length(s),
            lower(s),
            upper(s),
            trim(s),
            substring(s, -2, 2),
            concat(s, lit("!")),
            concat_ws("-", s, lit("z")),
            lpad(s, 3, "*"),
            rpad(s, 5, "*")));
    all.put(
        "patterns",
        values(
            data,
            s.startsWith("a"),
            s.endsWith("f"),
            s.contains("d"),
            s.like("_C%"),
            s.rlike("^[a-e]"),
            replace(s, lit("b"), lit("B")),
            regexp_extract(s, "(\\w)\\w", 1),
            split(s, ",")));
    all.put(
        "casts",
        values(
            data,
            x.cast("int"),
            id.cast("string"),
            s.try_cast("int"),
            x.cast("decimal(5,1)"),
            d.cast("timestamp_ntz")));
    all.put(
        "dates",
        values(
            data,
            year(d),
            month(d),
            dayofmonth(d),
            dayofweek(d),
            date_add(d, 3),
            add_months(d, 1),
            datediff(d, lit(LocalDate.of(2024, 1, 1))),
            to_date(date_format(d, "dd/MM/yyyy"), "dd/MM/yyyy")));
    all.put(
        "times",
        values(
            data,
            hour(t),
            minute(t),
            second(t),
            date_trunc("day", t),
            to_timestamp(lit("2020 5"), "yyyy H"),
            t.lt(current_timestamp()),
            d.lt(current_date())));
    all.put(
        "arrays",
        values(
            data,
            size(a),
            element_at(a, 1),
            a.getItem(0),
            array_contains(a, 2),
            array_sort(a),
            array_distinct(array(id, lit(3))),
            expr("transform(a, v -> v + id)"),
            expr("filter(a, v -> v > 1)"),
            expr("exists(a, v -> v = 3)")));
    all.put(
        "maps",
        values(
            data,
            col("m").getItem("n"),
            map_keys(col("m")),
            map_values(col("m")),
            map(id, s),
            struct(id, s).getField("s")));
    all.put(
        "any_function", values(data, sha2(s, 256), call_function("levenshtein", s, lit("abc"))));
    all.put(
        "aggregates",
        data.groupBy("k")
            .agg(
                count(x).as("a"),
                count_if(x.gt(0)).as("b"),
                countDistinct(s).as("c"),
                min(s).as("d"),
                bool_or(x.gt(20)).as("e"),
                bool_and(x.gt(-19)).as("f"),
                array_sort(collect_set(s)).as("g")));
    all.put(
        "rows_window",
        values(data, id, avg(x).over(Window.partitionBy("k").orderBy("id").rowsBetween(-2, 1))));
    all.put(
        "range_window",
        values(
            data,
            id,
            sum(id).over(Window.orderBy("id").rangeBetween(-3, 0)),
            sum(id).over(Window.orderBy("k")),
            max(x).over(Window.partitionBy("s"))));
    all.put("explode_outer", data.select(id, explode_outer(expr("filter(a, v -> v > 1)")).as("a")));
    all.put(
        "explode_map", data.select(id, explode(col("m")).as(new String[] {"m_key", "m_value"})));
    all.put("distinct", data.select("k", "s").distinct());
    all.put(
        "join_by_condition",
        data.as("l")
            .join(data.as("r"), col("l.id").lt(col("r.k")), "left")
            .select(col("l.id").as("id_x"), col("r.id").as("id_y")));
    all.put(
        "parameters",
        spark.sql("select :a + 1 a, :b b", Map.<String, Object>of("a", 41, "b", "it's")));
    return all;
  }
}
