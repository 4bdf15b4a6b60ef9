package dev.kindling.internal.write;

import dev.kindling.internal.driver.WriteMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of a write. A null format or partitioning means that of the target.
 *
 * @param options with names that ignore case
 */
public record WriteRequest(
    WriteMode mode,
    List<String> keys,
    @Nullable String format,
    @Nullable List<String> partitionBy,
    Map<String, String> options) {
  public WriteRequest withMode(WriteMode changed, List<String> newKeys) {
    return new WriteRequest(changed, newKeys, format, partitionBy, options);
  }

  public WriteRequest withFormat(String changed) {
    return new WriteRequest(mode, keys, changed, partitionBy, options);
  }

  public WriteRequest withPartitionBy(List<String> changed) {
    return new WriteRequest(mode, keys, format, changed, options);
  }

  public WriteRequest withOptions(Map<String, String> changed) {
    return new WriteRequest(mode, keys, format, partitionBy, changed);
  }

  /** The method that the user called, with which errors begin. */
  String call() {
    return switch (mode) {
      case CREATE -> "write";
      case APPEND -> "append";
      case OVERWRITE -> "overwrite";
      case OVERWRITE_PARTITIONS -> "overwritePartitions";
      case UPSERT -> "upsert";
    };
  }

  /** Whether an overwrite is to keep the rows that do not meet a condition. */
  boolean replacesWhere() {
    return mode == WriteMode.OVERWRITE && options.containsKey("replaceWhere");
  }

  boolean isOn(String option) {
    return Boolean.parseBoolean(options.get(option));
  }
}
