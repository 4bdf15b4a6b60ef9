package dev.kindling.internal.plan;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one of Spark's functions depends on, besides its arguments. */
public enum FunctionKind {
  /** Nothing, as far as Kindling knows. */
  SCALAR(""),

  /** The rows of a group, in any order. */
  AGGREGATE(
      """
      any approx_count_distinct approx_percentile approx_top_k approx_top_k_accumulate
      approx_top_k_combine avg bit_and bit_or bit_xor bitmap_and_agg bitmap_construct_agg
      bitmap_or_agg bool_and bool_or collect_set corr count count_if count_min_sketch covar_pop
      covar_samp every histogram_numeric hll_sketch_agg hll_union_agg kll_merge_agg_bigint
      kll_merge_agg_double kll_merge_agg_float kll_sketch_agg_bigint kll_sketch_agg_double
      kll_sketch_agg_float kurtosis max mean median min percentile percentile_approx
      percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2
      regr_slope regr_sxx regr_sxy regr_syy skewness some std stddev stddev_pop stddev_samp sum
      theta_intersection_agg theta_sketch_agg theta_union_agg try_avg try_sum
      tuple_intersection_agg_double tuple_intersection_agg_integer tuple_sketch_agg_double
      tuple_sketch_agg_integer tuple_union_agg_double tuple_union_agg_integer var_pop var_samp
      variance vector_avg vector_sum
      """
          + FunctionKind.ONLY_VALUE
          + " "
          + FunctionKind.AS_WRITTEN),

  /** The rows of a group, and their order. */
  ORDERED_AGGREGATE(
      "any_value array_agg collect_list first first_value last last_value listagg string_agg"),

  /** The rows of a group, and their order where they tie. */
  CHOOSING_AGGREGATE("max_by min_by mode"),

  /** Another row, found by its place. */
  OFFSET("lag lead nth_value"),

  /** The row's place among the others. */
  RANKING("cume_dist dense_rank ntile percent_rank rank row_number"),

  /** A seed. */
  RANDOM("rand randn random randstr shuffle uniform uuid"),

  /** Where or when it runs, or it must stand alone in its column. So it is never moved. */
  PINNED(
      """
      explode explode_outer inline inline_outer input_file_block_length input_file_block_start
      input_file_name json_tuple monotonically_increasing_id spark_partition_id stack
      """);

  /** Kindling's own aggregate: the value of a group that has at most one which is not null. */
  public static final String ONLY_VALUE = "kindling.only_value";

  /** Marks its argument as one in which only the server can find the aggregates. */
  public static final String AS_WRITTEN = "kindling.as_written";

  private static final Map<String, FunctionKind> BY_NAME = new HashMap<>();

  static {
    for (FunctionKind kind : values()) {
      List<String> names =
          Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(kind.functions);
      names.forEach(name -> BY_NAME.put(name, kind));
    }
  }

  private final String functions;

  FunctionKind(String functions) {
    this.functions = functions;
  }

  public static FunctionKind of(String function) {
    return BY_NAME.getOrDefault(Ascii.toLowerCase(function), SCALAR);
  }

  /** The kind of the function at the top of an expression. */
  public static FunctionKind of(Expression expression) {
    if (expression instanceof Expression.Call call) {
      return of(call.function());
    }
    if (expression instanceof Symbolic.Filtered filtered) {
      return of(filtered.aggregate());
    }
    if (expression instanceof Symbolic.SqlCall call) {
      // An aggregate stays text only if it has WITHIN GROUP, or if order does not matter to it.
      return of(call.function()).isAggregate() ? AGGREGATE : OFFSET;
    }
    return expression instanceof Symbolic.Ranking ? RANKING : SCALAR;
  }

  public boolean isAggregate() {
    return this == AGGREGATE || this == ORDERED_AGGREGATE || this == CHOOSING_AGGREGATE;
  }

  /** Whether the top of an expression looks at other rows than its own. */
  public static boolean spansRows(Expression expression) {
    FunctionKind kind = of(expression);
    return kind.isAggregate()
        || kind == OFFSET
        || kind == RANKING
        || expression instanceof Symbolic.Over
        || expression instanceof Symbolic.Running
        || expression instanceof Symbolic.SqlWindow;
  }
}
