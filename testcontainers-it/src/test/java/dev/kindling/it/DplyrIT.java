package dev.kindling.it;

import static dev.kindling.Functions.abs;
import static dev.kindling.Functions.across;
import static dev.kindling.Functions.arrayJoin;
import static dev.kindling.Functions.call;
import static dev.kindling.Functions.caseWhen;
import static dev.kindling.Functions.coalesce;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectList;
import static dev.kindling.Functions.columns;
import static dev.kindling.Functions.contains;
import static dev.kindling.Functions.corr;
import static dev.kindling.Functions.countDistinct;
import static dev.kindling.Functions.cumMax;
import static dev.kindling.Functions.cumMean;
import static dev.kindling.Functions.cumMin;
import static dev.kindling.Functions.cumSum;
import static dev.kindling.Functions.cumeDist;
import static dev.kindling.Functions.denseRank;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.endsWith;
import static dev.kindling.Functions.everything;
import static dev.kindling.Functions.first;
import static dev.kindling.Functions.ifAll;
import static dev.kindling.Functions.ifAny;
import static dev.kindling.Functions.joinBy;
import static dev.kindling.Functions.lag;
import static dev.kindling.Functions.last;
import static dev.kindling.Functions.lead;
import static dev.kindling.Functions.left;
import static dev.kindling.Functions.length;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.matches;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.median;
import static dev.kindling.Functions.n;
import static dev.kindling.Functions.not;
import static dev.kindling.Functions.ntile;
import static dev.kindling.Functions.percentRank;
import static dev.kindling.Functions.percentile;
import static dev.kindling.Functions.pow;
import static dev.kindling.Functions.rank;
import static dev.kindling.Functions.regexpReplace;
import static dev.kindling.Functions.right;
import static dev.kindling.Functions.rowNumber;
import static dev.kindling.Functions.split;
import static dev.kindling.Functions.startsWith;
import static dev.kindling.Functions.stddev;
import static dev.kindling.Functions.struct;
import static dev.kindling.Functions.substring;
import static dev.kindling.Functions.sum;
import static dev.kindling.Functions.upper;
import static dev.kindling.Functions.variance;
import static dev.kindling.Functions.where;
import static dev.kindling.Functions.window;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.kindling.Csv;
import dev.kindling.Expr;
import dev.kindling.Functions;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.FrameAssert;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines against what real dplyr gave for them; see {@code r/expected.R}. */
@Tag("slow")
class DplyrIT extends SparkTest {
  private static final Map<String, String> TYPES =
      Map.of("integer", "long", "double", "double", "character", "string", "logical", "boolean");

  private final Map<String, Supplier<Table>> pipelines = new LinkedHashMap<>();
  private final Set<String> unordered =
      Set.of("union", "union_all", "intersect", "setdiff", "pivot_wider", "pivot_wider_aggregate");

  private static Table load(String name) {
    return spark.copyTo(Csv.read(Checkout.resource("r/" + name + ".csv")));
  }

  private void add(String name, Supplier<Table> pipeline) {
    pipelines.put(name, pipeline);
  }

  private void columnVerbs(Table sw, Table air) {
    add("select", () -> sw.select("mass", "name").head(30));
    add(
        "select_helpers",
        () -> air.select(endsWith("p").or(startsWith("S")).or(matches("^M"))).head(8));
    add(
        "select_by_type",
        () -> sw.select(where(DataType::isNumeric).and(not(contains("id")))).head(30));
    add("select_keeps_groups", () -> sw.groupBy("sex").select("name").head(5));
    add("drop", () -> air.drop("Solar.R", "id").head(8));
    add("rename", () -> air.rename("Solar.R", "sun").head(8));
    add("rename_with", () -> air.rename(Ascii::toLowerCase).head(3));
    add("relocate", () -> air.relocate("Month", "Day").head(3));
    add("relocate_after", () -> air.relocateAfter(columns("Ozone", "id"), "Temp").head(3));
    add("relocate_before", () -> air.relocateBefore(columns("Day"), "Wind").head(3));
    add(
        "mutate_sees_earlier",
        () ->
            sw.select("height", "mass")
                .mutate(
                    col("height").div(100).as("height"),
                    col("mass").div(pow(col("height"), 2)).as("bmi"),
                    col("bmi").gt(30).as("big"))
                .head(30));
    add(
        "mutate_across",
        () ->
            air.mutate(across(columns("Ozone", "Solar.R"), x -> x.times(2)).as("{col}_2"))
                .head(12));
    add(
        "mutate_whole_table",
        () -> air.select(col("id"), col("Ozone").minus(mean(col("Ozone"))).as("above")));
    add(
        "mutate_grouped",
        () ->
            air.groupBy("Month")
                .select(
                    col("id"),
                    col("Ozone").minus(mean(col("Ozone"))).div(stddev(col("Ozone"))).as("z"),
                    n().as("n")));
    add(
        "mutate_null_group",
        () -> sw.groupBy("sex").select(col("id"), countDistinct(col("species")).as("kinds")));
    add(
        "mutate_nested_aggregate",
        () ->
            air.groupBy("Month")
                .select(col("id"), max(abs(col("Temp").minus(mean(col("Temp"))))).as("spread")));
    add(
        "case_when",
        () ->
            sw.select(
                col("id"),
                caseWhen(col("height").gt(200), "tall", col("height").gt(150), "middle", "other")
                    .as("size"),
                coalesce(col("mass"), 0).as("m")));
    add(
        "text",
        () ->
            sw.select(
                    upper(substring(col("name"), 1, 3)).as("a"),
                    length(col("name")).as("b"),
                    regexpReplace(col("name"), "[aeiou]", "").as("c"),
                    col("name").rlike("Sky").as("d"))
                .head(20));
    add(
        "replace_na",
        () -> sw.replaceNulls("mass", 0).replaceNulls("sex", "unknown").select("mass", "sex"));
  }

  private void rowVerbs(Table sw, Table air) {
    add("filter_drops_null", () -> sw.filter(col("mass").gt(100), col("height").lt(230)));
    add(
        "filter_not",
        () -> sw.filter(col("species").ne("Human").and(col("sex").isIn("female", "none"))));
    add("filter_grouped", () -> sw.groupBy("sex").filter(col("height").eq(max(col("height")))));
    add("filter_group_size", () -> sw.groupBy("homeworld").filter(n().ge(10)).select("id"));
    add("if_any", () -> air.filter(ifAny(everything(), Expr::isNull)));
    add("if_all", () -> air.filter(ifAll(columns("Ozone", "Temp"), x -> x.gt(70))));
    add("arrange_nulls_last", () -> air.arrange("Ozone").select("id"));
    add("arrange_desc_nulls_last", () -> sw.arrange(desc("sex"), desc("mass")).select("id"));
    add("arrange_is_stable", () -> sw.arrange("name").arrange("sex").select("name"));
    add("distinct", () -> sw.distinct("sex", "species"));
    add("distinct_keep_all", () -> sw.arrange(desc("height")).distinctBy("sex"));
    add("slice_max_with_ties", () -> air.groupBy("Month").sliceMax(col("Temp"), 2));
    add("slice_min", () -> sw.sliceMin(col("height"), 4));
    add("slice_head", () -> air.groupBy("Month").sliceHead(2));
    add("drop_na", air::dropNulls);
    add("drop_na_some", () -> sw.dropNulls("mass", "sex").select("id"));
  }

  private void summariesAndWindows(Table sw, Table air) {
    Table monthly = air.groupBy("Month");
    Expr temp = col("Temp");
    add(
        "summarise",
        () ->
            air.summarise(
                n().as("n"),
                mean(col("Ozone")).as("m"),
                median(col("Ozone")).as("md"),
                percentile(col("Wind"), 0.9).as("q"),
                variance(col("Wind")).as("v"),
                corr(col("Wind"), temp).as("r")));
    add(
        "summarise_grouped",
        () ->
            sw.groupBy("sex")
                .summarise(
                    n().as("n"), max(col("height")).as("top"), col("top").times(2).as("twice")));
    add(
        "summarise_across",
        () -> monthly.drop("id").summarise(across(everything(), Functions::mean)));
    add(
        "summarise_peels_a_level",
        () ->
            sw.groupBy("sex", "species")
                .summarise(n().as("n"))
                .mutate("share", col("n").div(sum(col("n")))));
    add(
        "summarise_first_last",
        () ->
            monthly
                .arrange(desc("Wind"))
                .summarise(
                    first(col("Ozone")).as("a"),
                    last(col("id")).as("b"),
                    arrayJoin(collectList(col("Day").cast("string")), " ").as("days")));
    add("summarise_nested", () -> monthly.summarise(sum(pow(temp.minus(mean(temp)), 2)).as("ss")));
    add("count", () -> sw.count("sex", "homeworld"));
    add(
        "ranks",
        () ->
            monthly.select(
                col("id"),
                rowNumber(temp).as("a"),
                rank(temp.desc()).as("b"),
                denseRank(temp).as("c"),
                percentRank(temp).as("d"),
                cumeDist(temp).as("e"),
                ntile(5, temp).as("f")));
    add(
        "lag_lead",
        () ->
            monthly.select(
                col("id"),
                lag(col("Ozone")).as("a"),
                lead(temp, 2, 0).as("b"),
                rowNumber().as("c")));
    add(
        "order_outlives_its_column",
        () -> air.arrange(desc("Wind")).select("id", "Temp").mutate("before", lag(temp)));
    add(
        "running",
        () ->
            monthly.select(
                col("id"),
                cumSum(temp).as("a"),
                cumMean(col("Wind")).as("b"),
                cumMin(temp).as("c"),
                cumMax(col("Wind")).as("d")));
  }

  private void twoTablesAndShapes(Table sw, Table air) {
    Table worlds = load("worlds");
    Table few = sw.select("id", "name", "homeworld").head(40);
    Table tall = sw.filter(col("height").gt(180)).select("sex", "species");
    Table heavy = sw.filter(col("mass").gt(80)).select("species", "sex");
    add("inner_join", () -> few.innerJoin(worlds, "homeworld"));
    add("left_join", () -> few.leftJoin(worlds, "homeworld"));
    add("right_join", () -> few.rightJoin(worlds, "homeworld"));
    add("full_join", () -> few.fullJoin(worlds, "homeworld"));
    add("semi_join", () -> few.semiJoin(worlds, "homeworld"));
    add("anti_join", () -> few.antiJoin(worlds, "homeworld"));
    add(
        "join_null_keys",
        () -> few.innerJoin(worlds, left("homeworld").eqNullSafe(right("homeworld"))));
    add(
        "join_other_names",
        () ->
            few.leftJoin(
                worlds.select(col("homeworld").as("planet"), col("suns")),
                col("homeworld").eq(col("planet"))));
    add("self_join", () -> few.head(6).innerJoin(few.head(6), "homeworld"));
    add("cross_join", () -> worlds.select("name").crossJoin(worlds.select("name", "suns")));
    add("union", () -> tall.union(heavy));
    add("union_all", () -> tall.unionAll(heavy));
    add("intersect", () -> tall.intersect(heavy));
    add("setdiff", () -> tall.setdiff(heavy));
    add(
        "pivot_longer",
        () ->
            air.head(6)
                .select("id", "Ozone", "Solar.R", "Wind")
                .pivotLonger(not(columns("id")), "what", "value"));
    add("pivot_wider", () -> air.select("Day", "Month", "Ozone").pivotWider("Month", "Ozone"));
    add(
        "pivot_wider_aggregate",
        () ->
            sw.filter(col("species").isIn("Human", "Droid"))
                .select("species", "sex", "id")
                .pivotWider("sex", "id", Functions::sum));
    add(
        "unnest",
        () -> sw.head(8).select(col("id"), split(col("name"), " ").as("word")).explode("word"));
  }

  /** The table has no unique key, and no order but that of the uploaded frame. */
  private void withTies(Table ties) {
    Table sorted = ties.arrange("k");
    Expr x = col("x");
    Expr y = col("y");
    add("ties_arrange", () -> ties.arrange(desc("k")));
    add("ties_arrange_nan", () -> ties.arrange(desc("x")));
    add("ties_arrange_twice", () -> ties.arrange("x").arrange("g"));
    add("ties_arrange_after_window", () -> ties.groupBy("g").mutate("top", max(y)).arrange("k"));
    add("ties_head", () -> sorted.head(5));
    add("ties_slice_tail", () -> sorted.sliceTail(4));
    add("ties_slice_tail_grouped", () -> sorted.groupBy("g").sliceTail(2).arrange("g"));
    add("ties_slice_max_nan", () -> ties.sliceMax(x, 2));
    add("ties_slice_min_computed", () -> ties.sliceMin(abs(y.minus(mean(y))), 5));
    add("ties_distinct", () -> sorted.distinctBy("g"));
    add(
        "ties_lag",
        () ->
            sorted
                .groupBy("g")
                .mutate(rowNumber().as("i"), lag(y).as("before"), cumSum(y).as("total")));
    add("ties_lag_of_a_frame", () -> ties.groupBy("g").mutate("before", lag(y)));
    add(
        "ties_ranks_of_missing",
        () ->
            sorted.mutate(
                rowNumber(x).as("a"),
                rank(x.desc()).as("b"),
                denseRank(x).as("c"),
                percentRank(x).as("d"),
                cumeDist(x).as("e"),
                ntile(3, x).as("f")));
    add(
        "ties_first_last",
        () ->
            sorted
                .groupBy("g")
                .summarise(first(y).as("a"), last(y).as("b"), call("listagg", y, " ").as("all")));
    add("ties_rolling_median", () -> sorted.mutate("m", median(y).over(window().rows(-2, 0))));
    add(
        "ties_mutate_keeps_groups",
        () -> sorted.groupBy("k").mutate(lit(0).as("k"), mean(y.plus(col("k"))).as("m")));
    add("ties_group_by_expression", () -> ties.groupBy(y.mod(2).as("odd")).summarise(n().as("n")));
    add(
        "ties_join_order",
        () -> sorted.leftJoin(ties.select("k", "y"), joinBy("k").suffixes("", "_other")));
    add(
        "ties_pivot_longer",
        () -> sorted.select("g", "k", "y").pivotLonger(columns("k", "y"), "what", "value"));
    add("ties_unpack", () -> sorted.select(struct(col("k"), y).as("s"), col("g")).unnest("s"));
    add("ties_drop_nan", () -> ties.dropNulls("x"));
    add("ties_replace_nan", () -> ties.replaceNulls("x", 0));
  }

  /** An answer is a line of R's types and then CSV, which is read with those types. */
  private static Frame answerOfR(String answer, Path file) throws IOException {
    List<String> lines = Splitter.on('\n').limit(3).splitToList(answer);
    List<String> types = Splitter.on(' ').splitToList(lines.get(0));
    List<String> names =
        Splitter.on(',').trimResults(CharMatcher.is('"')).splitToList(lines.get(1));
    String columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> "`" + names.get(i) + "` " + TYPES.get(types.get(i)))
            .collect(Collectors.joining(", "));
    return Csv.options()
        .types(columns)
        .load(Files.writeString(file, lines.get(1) + "\n" + lines.get(2)));
  }

  /** R has one type of integer, so Spark's int and long both count as that. */
  private static Frame withLongs(Frame frame) {
    return Frame.of(
        frame.columns().stream()
            .map(c -> c.type().isIntegral() ? Column.of(c.name(), "long", c.values()) : c)
            .toList());
  }

  @TestFactory
  Stream<DynamicTest> givesWhatDplyrGives(@TempDir Path folder) throws IOException {
    Table sw = load("starwars");
    Table air = load("airquality");
    columnVerbs(sw, air);
    rowVerbs(sw, air);
    summariesAndWindows(sw, air);
    twoTablesAndShapes(sw, air);
    withTies(load("ties"));
    Map<String, String> answers =
        Splitter.on("### ")
            .omitEmptyStrings()
            .splitToStream(Files.readString(Checkout.resource("r/pipelines.txt")))
            .map(text -> text.split("\n", 2))
            .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    assertThat(pipelines.keySet()).containsExactlyInAnyOrderElementsOf(answers.keySet());
    return pipelines.keySet().stream()
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name,
                    () -> {
                      Frame actual = withLongs(pipelines.get(name).get().collect());
                      Frame expected = answerOfR(answers.get(name), folder.resolve(name));
                      FrameAssert comparison = assertFrame(actual).within(1e-12);
                      (unordered.contains(name) ? comparison.ignoringRowOrder() : comparison)
                          .isEqualTo(expected);
                    }));
  }
}
