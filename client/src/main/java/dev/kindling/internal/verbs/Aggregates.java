package dev.kindling.internal.verbs;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import java.util.Locale;
import java.util.Set;

/** Which of Spark's functions look at more than one row. */
final class Aggregates {
  private static final Set<String> AGGREGATES =
      Set.copyOf(
          Splitter.on(CharMatcher.whitespace())
              .omitEmptyStrings()
              .splitToList(
                  """
      any any_value approx_count_distinct approx_percentile approx_top_k array_agg avg bit_and bit_or bit_xor
      bitmap_construct_agg bitmap_or_agg bool_and bool_or collect_list collect_set corr count count_if
      count_min_sketch covar_pop covar_samp every first first_value grouping histogram_numeric hll_sketch_agg
      hll_union_agg kurtosis last last_value listagg max max_by mean median min min_by mode percentile
      percentile_approx regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
      regr_syy skewness some std stddev stddev_pop stddev_samp string_agg sum try_avg try_sum var_pop var_samp
      variance
      """));
  private static final Set<String> BY_ORDER =
      Set.of("first", "first_value", "last", "last_value", "collect_list", "array_agg");
  private static final Set<String> POSITIONAL =
      Set.of(
          "lag",
          "lead",
          "nth_value",
          "row_number",
          "rank",
          "dense_rank",
          "percent_rank",
          "cume_dist",
          "ntile");

  private Aggregates() {}

  static String name(Node node) {
    return node.term() instanceof Term.Call call ? call.function().toLowerCase(Locale.ROOT) : "";
  }

  static boolean isAggregate(Node node) {
    return AGGREGATES.contains(name(node));
  }

  /** Whether this is an aggregate whose result depends on the order of its rows. */
  static boolean dependsOnOrder(Node node) {
    return BY_ORDER.contains(name(node));
  }

  /** Whether this gives each row a value by its place among the others. */
  static boolean isPositional(Node node) {
    return node.term() instanceof Term.Ranking || POSITIONAL.contains(name(node));
  }

  static boolean spansRows(Node node) {
    return isAggregate(node) || isPositional(node) || node.term() instanceof Term.Over;
  }
}
