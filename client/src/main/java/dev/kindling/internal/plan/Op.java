package dev.kindling.internal.plan;

import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one step of a {@link Plan} does. */
@SuppressWarnings(
    "ArrayRecordComponent") // Plans are compared by identity, and no array is changed.
public sealed interface Op {
  record NamedTable(String identifier, Map<String, String> options) implements Op {}

  record Files(
      @Nullable String format,
      @Nullable Schema schema,
      Map<String, String> options,
      List<String> paths)
      implements Op {}

  /** A step that the server built, in the server's encoding. */
  record Remote(byte[] encoded) implements Op {}

  record Range(long start, long end, long step) implements Op {}

  /** Rows as an Arrow stream of one batch. */
  record Inline(long id, byte[] arrow) implements Op {}

  /** Rows that were uploaded before. */
  record Uploaded(long id, String hash) implements Op {}

  record Project(List<Node> columns) implements Op {}

  /** Changes nothing, but makes the server analyze all below it at once. */
  record Analyze() implements Op {}

  /** Names the columns by position. */
  record Rename(List<String> names) implements Op {}

  record Filter(Node condition) implements Op {}

  record Sort(List<Node> keys, boolean global) implements Op {}

  record Limit(int rows) implements Op {}

  /** With no count the server chooses one; with no keys rows are dealt out evenly. */
  record Repartition(@Nullable Integer count, List<Node> keys) implements Op {}

  /** Reads all partitions in turn, in one task. */
  record Chain() implements Op {}

  record Aggregate(List<Node> keys, List<Node> results) implements Op {}

  record Distinct(List<String> columns) implements Op {}

  record Sample(double fraction, long seed) implements Op {}

  record Join(JoinKind kind, @Nullable Node condition) implements Op {}

  /** Combines two inputs by position. */
  record Combine(SetKind kind) implements Op {}

  /** Runs one of Kindling's jobs on each partition; {@code verb} is the call that asked for it. */
  record Run(String verb, Job.OfTable job) implements Op {}

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI,
    CROSS
  }

  enum SetKind {
    UNION_ALL,
    UNION,
    INTERSECT,
    EXCEPT
  }
}
