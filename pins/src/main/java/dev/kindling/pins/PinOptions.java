package dev.kindling.pins;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The type and the metadata of a pin that is to be written. Immutable. */
public final class PinOptions {
  final @Nullable String type;
  final @Nullable String title;
  final @Nullable String description;
  final List<String> tags;
  final Map<String, @Nullable Object> user;

  private PinOptions(
      @Nullable String type,
      @Nullable String title,
      @Nullable String description,
      List<String> tags,
      Map<String, @Nullable Object> user) {
    this.type = type;
    this.title = title;
    this.description = description;
    this.tags = tags;
    this.user = user;
  }

  /**
   * A frame is written as {@code parquet} and a file as {@code file}, under a title that says so.
   */
  public static PinOptions defaults() {
    return new PinOptions(null, null, null, List.of(), Map.of());
  }

  /**
   * For a frame, {@code parquet}, {@code arrow}, {@code rds}, {@code csv} or {@code json}. For a
   * file, what it holds, such as {@code rds} or {@code joblib}.
   */
  public PinOptions type(String name) {
    return new PinOptions(name.toLowerCase(Locale.ROOT), title, description, tags, user);
  }

  /** One line that lists of pins show. */
  public PinOptions title(String text) {
    return new PinOptions(type, text, description, tags, user);
  }

  /** Longer text for people. */
  public PinOptions description(String text) {
    return new PinOptions(type, title, text, tags, user);
  }

  /** Words to search by. */
  public PinOptions tags(String... words) {
    return new PinOptions(type, title, description, List.of(words), user);
  }

  /**
   * Adds an entry to {@link PinMeta#user}.
   *
   * @param value text, a number, a boolean, null, or a collection or map of these
   */
  public PinOptions user(String name, @Nullable Object value) {
    Map<String, @Nullable Object> more = new LinkedHashMap<>(user);
    more.put(name, YamlText.plain(value));
    return new PinOptions(type, title, description, tags, more);
  }
}
