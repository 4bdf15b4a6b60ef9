package dev.kindling.pins;

import dev.kindling.internal.util.ValueText;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@code data.txt}, the metadata that lies beside a version's files. */
final class DataTxt {
  static final String NAME = "data.txt";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

  private DataTxt() {}

  static PinMeta read(String name, String version, String text, String source) throws IOException {
    Map<?, ?> fields = YamlText.read(text, source, "user");
    String api = text(fields.get("api_version"));
    if (!api.matches("([01](\\.0*)?)?")) {
      throw new IOException(
          source
              + " has api_version "
              + ValueText.brief(api)
              + ", and Kindling reads only up to 1.");
    }
    boolean legacy = !api.startsWith("1") && fields.get("path") != null;
    List<String> files = texts(fields.get(legacy ? "path" : "file"));
    if (files.isEmpty()) {
      throw new IOException(source + " is not what pins writes: it names no file.");
    }
    for (String file : files) {
      if (!isFileName(file)) {
        throw new IOException(
            source
                + " names the file `"
                + ValueText.brief(file)
                + "`, which is not a plain name in the pin's own folder. The pin was not read.");
      }
    }
    Map<String, @Nullable Object> user = new LinkedHashMap<>();
    if (fields.get("user") instanceof Map<?, ?> given) {
      given.forEach((key, value) -> user.put(String.valueOf(key), value));
    }
    return new PinMeta(
        name,
        version,
        texts(fields.get("type")).stream().findFirst().orElse("file"),
        files,
        sizes(texts(fields.get("file_size")), files.size()),
        text(fields.get("pin_hash")),
        time(text(fields.get("created"))),
        text(fields.get("title")),
        text(fields.get("description")),
        texts(fields.get("tags")),
        Collections.unmodifiableMap(user));
  }

  /** Whether this names an entry of a folder on every system, and so cannot lead out of it. */
  static boolean isFileName(String name) {
    return name.matches("[^/\\\\\\p{Cntrl}]{1,255}") && !name.matches("[. ]+|[A-Za-z]:.*");
  }

  /** R writes NA for a file of 2 GiB or more. */
  private static List<Long> sizes(List<String> sizes, int files) {
    if (sizes.size() != files || !sizes.stream().allMatch(s -> s.matches("\\d{1,18}(\\.0)?"))) {
      return List.of();
    }
    return sizes.stream().map(size -> Long.valueOf(size.replace(".0", ""))).toList();
  }

  private static String text(@Nullable Object value) {
    return value instanceof String text ? text : "";
  }

  /** R writes a list of one as its only item. */
  static List<String> texts(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().filter(Objects::nonNull).map(Object::toString).toList();
    }
    return value instanceof String text ? List.of(text) : List.of();
  }

  /** The time with which a version's name, or the field {@code created}, begins. */
  static @Nullable Instant time(String text) {
    try {
      return TIME.parse(text.replaceFirst("-.*", ""), Instant::from);
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /** Versions that are named by their times, in this order. The last is the current one. */
  static List<PinVersion> versions(List<String> names) {
    List<PinVersion> versions = new ArrayList<>();
    for (String name : names) {
      versions.add(new PinVersion(name, time(name), versions.size() == names.size() - 1));
    }
    return List.copyOf(versions);
  }

  static String versionName(Draft draft, Instant created) {
    return TIME.format(created) + "-" + draft.hash().substring(0, 5);
  }

  static String write(Draft draft, Instant created) {
    PinOptions options = draft.options();
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("file", draft.fileName());
    fields.put("file_size", draft.size());
    fields.put("pin_hash", draft.hash());
    fields.put("type", draft.type());
    fields.put("title", draft.title());
    fields.put("description", options.description);
    fields.put("tags", options.tags.isEmpty() ? null : options.tags);
    fields.put("created", TIME.format(created));
    fields.put("api_version", 1);
    fields.put("user", options.user);
    return YamlText.write(fields);
  }
}
