package dev.kindling.it;

import static dev.kindling.Functions.abs;
import static dev.kindling.Functions.addMonths;
import static dev.kindling.Functions.all;
import static dev.kindling.Functions.any;
import static dev.kindling.Functions.array;
import static dev.kindling.Functions.arrayContains;
import static dev.kindling.Functions.arrayDistinct;
import static dev.kindling.Functions.arrayFilter;
import static dev.kindling.Functions.arraySort;
import static dev.kindling.Functions.bround;
import static dev.kindling.Functions.call;
import static dev.kindling.Functions.caseWhen;
import static dev.kindling.Functions.ceil;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectSet;
import static dev.kindling.Functions.concat;
import static dev.kindling.Functions.concatWs;
import static dev.kindling.Functions.count;
import static dev.kindling.Functions.countDistinct;
import static dev.kindling.Functions.countIf;
import static dev.kindling.Functions.currentDate;
import static dev.kindling.Functions.currentTimestamp;
import static dev.kindling.Functions.dateAdd;
import static dev.kindling.Functions.dateDiff;
import static dev.kindling.Functions.dateFormat;
import static dev.kindling.Functions.dateTrunc;
import static dev.kindling.Functions.day;
import static dev.kindling.Functions.dayOfWeek;
import static dev.kindling.Functions.elementAt;
import static dev.kindling.Functions.exists;
import static dev.kindling.Functions.exp;
import static dev.kindling.Functions.floor;
import static dev.kindling.Functions.greatest;
import static dev.kindling.Functions.hour;
import static dev.kindling.Functions.ifElse;
import static dev.kindling.Functions.least;
import static dev.kindling.Functions.left;
import static dev.kindling.Functions.length;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.log;
import static dev.kindling.Functions.log10;
import static dev.kindling.Functions.lower;
import static dev.kindling.Functions.lpad;
import static dev.kindling.Functions.map;
import static dev.kindling.Functions.mapKeys;
import static dev.kindling.Functions.mapValues;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.min;
import static dev.kindling.Functions.minute;
import static dev.kindling.Functions.month;
import static dev.kindling.Functions.not;
import static dev.kindling.Functions.nullIf;
import static dev.kindling.Functions.pow;
import static dev.kindling.Functions.regexpExtract;
import static dev.kindling.Functions.replace;
import static dev.kindling.Functions.right;
import static dev.kindling.Functions.round;
import static dev.kindling.Functions.rpad;
import static dev.kindling.Functions.second;
import static dev.kindling.Functions.signum;
import static dev.kindling.Functions.size;
import static dev.kindling.Functions.split;
import static dev.kindling.Functions.sqrt;
import static dev.kindling.Functions.struct;
import static dev.kindling.Functions.substring;
import static dev.kindling.Functions.sum;
import static dev.kindling.Functions.toDate;
import static dev.kindling.Functions.toTimestamp;
import static dev.kindling.Functions.transform;
import static dev.kindling.Functions.trim;
import static dev.kindling.Functions.upper;
import static dev.kindling.Functions.window;
import static dev.kindling.Functions.year;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Expr;
import dev.kindling.Functions;
import dev.kindling.Table;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Pipelines against what Spark's own JVM client gives for them on the same server. */
@Tag("slow")
class OfficialClientIT extends SparkTest {
  private static Table values(Table data, Expr... columns) {
    return data.select(
        columns[0].as("c0"),
        IntStream.range(1, columns.length)
            .mapToObj(i -> columns[i].as("c" + i))
            .toArray(Expr[]::new));
  }

  private static Map<String, Table> pipelines(Table data) {
    Expr id = col("id");
    Expr x = col("x");
    Expr s = col("s");
    Expr d = col("d");
    Expr t = col("t");
    Expr a = col("a");
    Map<String, Table> all = new LinkedHashMap<>();
    all.put(
        "arithmetic",
        values(
            data, x.plus(1), x.minus(id), x.times(2), id.div(4), id.minus(9).mod(4), x.negate()));
    all.put(
        "comparison",
        values(
            data,
            x.eq(1),
            x.ne(1),
            x.lt(1),
            x.le(1),
            x.gt(1),
            x.ge(1),
            x.eqNullSafe(null),
            x.between(0, 5),
            s.isIn("ab", "x")));
    all.put(
        "logic",
        values(data, x.gt(0).and(s.isNull()), x.gt(0).or(s.isNotNull()), not(x.gt(0)), x.isNaN()));
    all.put(
        "conditions",
        values(
            data,
            ifElse(x.gt(0), "up", "down"),
            caseWhen(x.gt(9), 1, x.gt(0), 2),
            nullIf(id, 3),
            greatest(x, id),
            least(x, 0)));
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
            concat(s, "!"),
            concatWs("-", s, "z"),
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
            replace(s, "b", "B"),
            regexpExtract(s, "(\\w)\\w", 1),
            split(s, ",")));
    all.put(
        "casts",
        values(
            data,
            x.cast("int"),
            id.cast("string"),
            s.tryCast("int"),
            x.cast("decimal(5,1)"),
            d.cast("timestamp_ntz")));
    all.put(
        "dates",
        values(
            data,
            year(d),
            month(d),
            day(d),
            dayOfWeek(d),
            dateAdd(d, 3),
            addMonths(d, 1),
            dateDiff(d, LocalDate.of(2024, 1, 1)),
            toDate(dateFormat(d, "dd/MM/yyyy"), "dd/MM/yyyy")));
    all.put(
        "times",
        values(
            data,
            hour(t),
            minute(t),
            second(t),
            dateTrunc("day", t),
            toTimestamp(lit("2020 5"), "yyyy H"),
            t.lt(currentTimestamp()),
            d.lt(currentDate())));
    all.put(
        "arrays",
        values(
            data,
            size(a),
            elementAt(a, 1),
            a.get(0),
            arrayContains(a, 2),
            arraySort(a),
            arrayDistinct(array(id, 3)),
            transform(a, v -> v.plus(id)),
            arrayFilter(a, v -> v.gt(1)),
            exists(a, v -> v.eq(3))));
    all.put(
        "maps",
        values(
            data,
            col("m").get("n"),
            mapKeys(col("m")),
            mapValues(col("m")),
            map(id, s),
            struct(id, s).get("s")));
    all.put("any_function", values(data, call("sha2", s, 256), call("levenshtein", s, "abc")));
    all.put(
        "aggregates",
        data.groupBy("k")
            .summarise(
                count(x).as("a"),
                countIf(x.gt(0)).as("b"),
                countDistinct(s).as("c"),
                min(s).as("d"),
                any(x.gt(20)).as("e"),
                all(x.gt(-19)).as("f"),
                arraySort(collectSet(s)).as("g")));
    all.put(
        "rows_window",
        values(data, id, mean(x).over(window().partitionBy("k").orderBy(id).rows(-2, 1))));
    all.put(
        "range_window",
        values(
            data,
            id,
            sum(id).over(window().orderBy(id).range(-3, 0)),
            sum(id).over(window().orderBy(col("k"))),
            max(x).over(window().partitionBy("s"))));
    all.put(
        "explode_outer", data.select(id, arrayFilter(a, v -> v.gt(1)).as("a")).explodeOuter("a"));
    all.put("explode_map", data.select("id", "m").explode("m"));
    all.put("distinct", data.distinct("k", "s"));
    all.put(
        "join_by_condition", data.leftJoin(data, left("id").lt(right("k"))).select("id_x", "id_y"));
    all.put("parameters", spark.sql("select :a + 1 a, :b b", Map.of("a", 41, "b", "it's")));
    return all;
  }

  @TestFactory
  Stream<DynamicTest> givesWhatTheOfficialClientGives() throws Exception {
    Servers.local();
    List<String> official =
        Shell.testMain("--add-opens=java.base/java.nio=ALL-UNNAMED", OfficialClient.class)
            .env("JDK_JAVA_OPTIONS", "-Dio.netty.noUnsafe=false -XX:TieredStopAtLevel=1")
            .run()
            .ok()
            .lines()
            .toList();
    return pipelines(spark.sql(OfficialClient.DATA)).entrySet().stream()
        .map(
            pipeline ->
                DynamicTest.dynamicTest(
                    pipeline.getKey(),
                    () -> {
                      Table json =
                          pipeline
                              .getValue()
                              .select(
                                  concat(
                                          pipeline.getKey() + " ",
                                          call(
                                              "to_json",
                                              struct(
                                                  pipeline.getValue().columnNames().stream()
                                                      .map(Functions::col)
                                                      .toArray())))
                                      .as("line"));
                      assertThat(rows(json))
                          .isNotEmpty()
                          .containsExactlyInAnyOrderElementsOf(
                              official.stream()
                                  .filter(line -> line.startsWith(pipeline.getKey() + " "))
                                  .toList());
                    }));
  }
}
