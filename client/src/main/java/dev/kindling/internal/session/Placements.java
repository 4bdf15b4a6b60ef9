package dev.kindling.internal.session;

import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Placement;
import java.util.List;
import java.util.regex.Pattern;

/** Reads from Spark's physical plan how a source's rows lie. What it does not know counts less. */
final class Placements {
  private static final Pattern OPERATOR =
      Pattern.compile("(?m)^[ :+|-]*(?:\\*\\(\\d+\\) )?(?:Photon)?([A-Z].*)$");

  /** The operators that keep the order in which they are given rows. */
  private static final Pattern KEEPING =
      Pattern.compile(
          "(AdaptiveSparkPlan|ColumnarToRow|RowToColumnar|ResultStage|Project|Filter|Generate"
              + "|InMemoryTableScan|InMemoryRelation|Scan In-memory|(Result|TableCache)QueryStage"
              + "|MapPartitions|DeserializeToObject|SerializeFromObject|Coalesce)\\b.*");

  /** The operators that give the same rows in the same partitions on every run. */
  private static final Pattern FIXED =
      Pattern.compile(
          "(FileScan|BatchScan|LocalTableScan|Range|Union|EmptyRelation"
              + "|Scan (parquet|orc|csv|json|hive|OneRowRelation))\\b.*");

  private static final Pattern SORT =
      Pattern.compile("Sort \\[.*\\], true\\b.*|TakeOrderedAndProject\\b.*");
  private static final Pattern SHUFFLE =
      Pattern.compile("\\w*(Exchange|Join|Product|Aggregate|Agg|Window)\\b.*");

  private Placements() {}

  static Placement of(String explanation) {
    List<String> operators = OPERATOR.matcher(explanation).results().map(m -> m.group(1)).toList();
    return new Placement(layout(operators), operators.stream().anyMatch(Placements::filters));
  }

  private static boolean filters(String operator) {
    return operator.startsWith("Filter ");
  }

  private static Layout layout(List<String> operators) {
    List<String> deciding = operators.stream().filter(KEEPING.asMatchPredicate().negate()).toList();
    if (deciding.isEmpty() || SORT.matcher(deciding.get(0)).matches()) {
      return Layout.IN_ORDER;
    }
    if (deciding.stream().anyMatch(SHUFFLE.asMatchPredicate())) {
      return Layout.SHUFFLED;
    }
    return deciding.stream().allMatch(FIXED.asMatchPredicate()) ? Layout.FIXED : Layout.IN_ORDER;
  }
}
