package dev.kindling.pins;

import dev.kindling.internal.http.JsonTree;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.Prototype.Input;
import dev.kindling.internal.scoring.Prototype.Kind;
import dev.kindling.polyglot.PythonFunction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a function of a model from Python. Its prototype is in the pin's metadata. */
final class PythonModels {
  /** The metadata names packages as pip does, which is not always how they are imported. */
  private static final Map<String, String> MODULE_OF_PACKAGE =
      Map.of(
          "scikit-learn", "sklearn",
          "scikit-image", "skimage",
          "imbalanced-learn", "imblearn",
          "umap-learn", "umap",
          "pillow", "PIL",
          "pyyaml", "yaml",
          "beautifulsoup4", "bs4",
          "protobuf", "google.protobuf");

  /** These serve a model, and scoring does without them. */
  private static final Set<String> UNNEEDED = Set.of("vetiver", "pins");

  private PythonModels() {}

  static VetiverModel load(PinMeta meta, Path file) throws IOException {
    StringBuilder source = new StringBuilder();
    for (String requirement : ModelPins.requiredPackages(meta)) {
      String name = requirement.strip().replaceFirst("(?s)\\s*[=<>!~@\\[].*", "");
      source.append(importOf(ModelPins.requireName(meta, name, "[A-Za-z][\\w.-]*")));
    }
    PythonFunction script =
        PythonFunction.of(source + ModelPins.script("score.py")).with("model_file", file);
    return new VetiverModel(meta.name(), meta.version(), prototype(meta), script);
  }

  /** Where the module's name is only a guess, it travels if it is found, and is not required. */
  private static String importOf(String requirement) {
    String name = requirement.toLowerCase(Locale.ROOT).replace('_', '-');
    if (UNNEEDED.contains(name)) {
      return "";
    }
    String module = MODULE_OF_PACKAGE.getOrDefault(name, name.replaceAll("[.-]", "_"));
    return MODULE_OF_PACKAGE.containsKey(name) || module.equals(name)
        ? "import " + module + "\n"
        : "try:\n    import " + module + "\nexcept ImportError:\n    pass\n";
  }

  /** The prototype is JSON with one example for each column. */
  private static Prototype prototype(PinMeta meta) throws IOException {
    Object entry = ModelPins.entry(meta, "prototype");
    Object examples = entry != null ? entry : ModelPins.entry(meta, "ptype");
    if (examples instanceof String json) {
      try {
        examples = JsonTree.parseLeniently(json);
      } catch (IOException e) {
        throw new IOException("the prototype in the pin `" + meta.name() + "` is not JSON.", e);
      }
    }
    List<Input> inputs = new ArrayList<>();
    if (examples instanceof Map<?, ?> columns) {
      columns.forEach(
          (name, example) -> inputs.add(new Input(name.toString(), kind(example), true)));
    }
    return new Prototype(List.copyOf(inputs));
  }

  /** An example shows less than a type: pandas makes a row's integers floats, and times text. */
  private static Kind kind(@Nullable Object example) {
    if (example instanceof Number) {
      return Kind.WHOLE;
    }
    if (example instanceof String text) {
      return text.matches("NaN|-?Infinity|\\d{4}-\\d\\d-\\d\\d.*") ? Kind.ANY : Kind.TEXT;
    }
    return example instanceof Boolean ? Kind.BOOLEAN : Kind.ANY;
  }
}
