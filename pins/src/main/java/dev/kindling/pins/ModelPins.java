package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.http.JsonTree;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tells which language a pinned model is in, and what the two have in common. */
final class ModelPins {
  private ModelPins() {}

  /** Whether the metadata alone shows a model. */
  static boolean isModel(PinMeta meta) {
    return meta.type().equals("joblib") || meta.user().containsKey("required_pkgs");
  }

  static VetiverModel load(Store.Pin pin) throws IOException {
    PinMeta meta = pin.meta();
    for (int i = 0; i < meta.files().size(); i++) {
      boolean isOnly = meta.files().size() == 1;
      String file = meta.files().get(i);
      if ((isOnly && meta.type().equals("rds")) || PinFrames.hasEnding(file, "rds")) {
        return logged(RModels.load(meta, pin.fetch().files().get(i)));
      }
      if ((isOnly && meta.type().equals("joblib")) || PinFrames.hasEnding(file, "joblib")) {
        return logged(PythonModels.load(meta, pin.fetch().files().get(i)));
      }
    }
    throw new IllegalArgumentException(
        "the pin `%s` is of type %s. A model is an rds from R, or a joblib from Python."
            .formatted(meta.name(), meta.type()));
  }

  private static VetiverModel logged(VetiverModel model) {
    LoggerFactory.getLogger("dev.kindling").info("Scoring with {}.", model);
    return model;
  }

  /** Python's vetiver keeps its entries under one key, and once kept them as R's does. */
  static @Nullable Object entry(PinMeta meta, String name) {
    Object nested = JsonTree.member(meta.user().get("vetiver_meta"), name);
    return nested != null ? nested : meta.user().get(name);
  }

  static List<String> requiredPackages(PinMeta meta) {
    return DataTxt.texts(entry(meta, "required_pkgs"));
  }

  /** A package's name goes into source code, so it must be nothing but a name. */
  static String requireName(PinMeta meta, String name, String pattern) {
    if (!name.matches(pattern)) {
      throw new IllegalArgumentException(
          "the pin `%s` requires `%s`, which is no name of a package."
              .formatted(meta.name(), name));
    }
    return name;
  }

  static String script(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(ModelPins.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
