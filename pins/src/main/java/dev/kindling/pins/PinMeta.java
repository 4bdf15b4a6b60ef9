package dev.kindling.pins;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a board says of one version of a pin. What it leaves out is empty or null.
 *
 * @param name on Posit Connect, with its owner: {@code owner/name}
 * @param type such as {@code parquet}, {@code rds} or {@code joblib}; of several, the first
 * @param files the names of the pin's files
 * @param sizes the bytes of each file, or none if the board does not tell
 * @param user the writer's own metadata: text, numbers, booleans, nulls, lists and maps
 */
public record PinMeta(
    String name,
    String version,
    String type,
    List<String> files,
    List<Long> sizes,
    String hash,
    @Nullable Instant created,
    String title,
    String description,
    List<String> tags,
    Map<String, @Nullable Object> user) {}
