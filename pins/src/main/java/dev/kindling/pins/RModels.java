package dev.kindling.pins;

import dev.kindling.internal.rds.RValue;
import dev.kindling.internal.rds.RdsReader;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.Prototype.Input;
import dev.kindling.internal.scoring.Prototype.Kind;
import dev.kindling.polyglot.RFunction;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.slf4j.LoggerFactory;

/** Makes a function of a model from R. The file is read here as data, so no R is needed here. */
final class RModels {
  /** Whose {@code predict} a model needs, for one that was pinned without vetiver. */
  private static final Map<String, String> PACKAGE_OF_CLASS =
      Map.of(
          "workflow", "workflows",
          "model_fit", "parsnip",
          "recipe", "recipes",
          "train", "caret",
          "gam", "mgcv",
          "ranger", "ranger",
          "rpart", "rpart",
          "nnet", "nnet",
          "randomForest", "randomForest",
          "xgb.Booster", "xgboost");

  private static final Pattern VARIABLE =
      Pattern.compile("`([^`]+)`|(?<![\\p{L}\\d._])([\\p{L}.][\\p{L}\\d._]*+)(?!\\s*\\()");

  private RModels() {}

  static VetiverModel load(PinMeta meta, Path file) throws IOException {
    RValue pinned = read(meta, file);
    if (pinned.inherits("data.frame")) {
      throw new IllegalArgumentException(
          "the pin `" + meta.name() + "` is a data frame, not a model. Use read.");
    }
    boolean isVetiver =
        pinned.attribute("class").texts().isEmpty() && pinned.names().contains("model");
    RValue model = isVetiver ? element(pinned, "model") : pinned;
    RValue vetiver = isVetiver ? pinned : RValue.NULL;
    Set<String> packages = new LinkedHashSet<>(ModelPins.requiredPackages(meta));
    packages.addAll(element(vetiver, "required_pkgs").texts());
    for (String name : model.attribute("class").texts()) {
      packages.add(PACKAGE_OF_CLASS.getOrDefault(name.replaceFirst("^bundled_", ""), "stats"));
    }
    // They share the script's first line, so that its other lines keep their numbers in errors.
    StringBuilder source = new StringBuilder();
    for (String name : packages) {
      ModelPins.requireName(meta, name, "[A-Za-z][A-Za-z0-9.]*");
      source.append("suppressPackageStartupMessages(library(\"").append(name).append("\")); ");
    }
    RFunction script = RFunction.of(source + ModelPins.script("score.R")).with("model_file", file);
    RValue prototype = element(vetiver, vetiver.names().contains("ptype") ? "ptype" : "prototype");
    return new VetiverModel(meta.name(), meta.version(), prototype(prototype, model), script);
  }

  /** A model that is too large or too deep for this reader is left to R, which checks it too. */
  private static RValue read(PinMeta meta, Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      in.mark(2);
      boolean isGzip = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      return RdsReader.read(
          isGzip ? new GZIPInputStream(in, 1 << 16) : in, Runtime.getRuntime().maxMemory() / 4);
    } catch (IllegalArgumentException e) {
      LoggerFactory.getLogger("dev.kindling")
          .info(
              "The prototype of {} cannot be read here, so R will check the input: {}",
              meta.name(),
              e.getMessage());
      return RValue.NULL;
    }
  }

  private static RValue element(RValue list, String name) {
    int index = list.names().indexOf(name);
    return index < 0 || index >= list.items().size() ? RValue.NULL : list.items().get(index);
  }

  /**
   * For a formula, vetiver's prototype has terms such as {@code log(hp)} in place of their
   * variables, and leaves out offsets. So whatever the model frame mentions is passed on too.
   */
  private static Prototype prototype(RValue columns, RValue model) {
    boolean hasFormula = model.inherits("lm");
    Map<String, Input> inputs = new LinkedHashMap<>();
    for (String name : columns.names()) {
      if (!hasFormula || !name.contains("(")) {
        inputs.put(name, new Input(name, kind(element(columns, name)), true));
      }
    }
    if (hasFormula) {
      List<String> terms = element(model, "model").names();
      if (terms.isEmpty() && (inputs.isEmpty() || inputs.size() < columns.names().size())) {
        return Prototype.UNKNOWN;
      }
      for (String term : terms.stream().skip(1).toList()) {
        for (String name : variables(term)) {
          inputs.putIfAbsent(name, new Input(name, Kind.ANY, name.equals(term)));
        }
      }
    }
    if (!inputs.isEmpty()) {
      otherRoles(model).forEach(name -> inputs.putIfAbsent(name, new Input(name, Kind.ANY, false)));
    }
    return new Prototype(List.copyOf(inputs.values()));
  }

  /** A recipe may need columns that are no predictors, such as an id, which vetiver leaves out. */
  private static List<String> otherRoles(RValue workflow) {
    RValue part = workflow.inherits("bundle") ? element(workflow, "object") : workflow;
    for (String name : List.of("pre", "mold", "blueprint", "extra_role_ptypes")) {
      part = element(part, name);
    }
    return part.items().stream().flatMap(role -> role.names().stream()).toList();
  }

  private static List<String> variables(String term) {
    if (!term.contains("(")) {
      return List.of(term);
    }
    return VARIABLE
        .matcher(term)
        .results()
        .map(found -> found.group(1) != null ? found.group(1) : found.group(2))
        .toList();
  }

  private static Kind kind(RValue column) {
    if (column.inherits("factor")) {
      return Kind.LEVEL;
    }
    if (column.inherits("Date")) {
      return Kind.DATE;
    }
    if (column.inherits("POSIXct")) {
      return Kind.TIMESTAMP;
    }
    if (!column.attributes().isEmpty()) {
      return Kind.ANY;
    }
    return switch (column.kind()) {
      case DOUBLE, INTEGER -> Kind.NUMBER;
      case STRING -> Kind.TEXT;
      case LOGICAL -> Kind.BOOLEAN;
      default -> Kind.ANY;
    };
  }
}
