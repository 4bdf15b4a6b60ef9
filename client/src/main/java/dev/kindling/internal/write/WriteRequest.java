package dev.kindling.internal.write;

import dev.kindling.internal.driver.WriteMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

  /** The option of Delta's, if any, by which an overwrite keeps some of the old rows. */
  Optional<String> selectiveOption() {
    return Stream.of("replaceWhere", "replaceOn", "replaceUsing")
        .filter(option -> mode == WriteMode.OVERWRITE && options.containsKey(option))
        .findFirst();
  }

  boolean isOn(String option) {
    return Boolean.parseBoolean(options.get(option));
  }
}
