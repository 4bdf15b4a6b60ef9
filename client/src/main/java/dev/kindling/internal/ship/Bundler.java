package dev.kindling.internal.ship;

import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.PerExecutors;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.ReachedCode;
import dev.kindling.internal.ship.state.FileSnapshot;
import dev.kindling.internal.ship.state.Snapshot;
import dev.kindling.internal.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** Packs a {@link Survey} into blobs, each named by its hash. */
final class Bundler {
  private static final int INLINE_BYTES = 32 << 10;

  /** Names the class path of each of the program's loaders, whose libraries never conflict. */
  private static final com.google.common.cache.LoadingCache<ClassLoader, String> CLASS_PATHS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(com.google.common.cache.CacheLoader.from(() -> UUID.randomUUID().toString()));

  private final Survey survey;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final List<Transport.Artifact> artifacts = new ArrayList<>(List.of(OwnJars.runtime()));
  private final List<Shipment.Item> contents = new ArrayList<>();
  private final List<Blob> libraries = new ArrayList<>();
  private final Set<String> javaApis = new TreeSet<>();
  private int compiledFor = 17;

  Bundler(Survey survey, ClassPath classPath, Hierarchy hierarchy) {
    this.survey = survey;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
  }

  /** {@code home} is the loader of the function's class. */
  Shipment bundle(String connection, ClassLoader home, List<Path> extraJars) throws IOException {
    List<Shipment.Item> libraryItems = new ArrayList<>();
    for (LibraryJars.Jar jar : LibraryJars.of(survey.libraries(), classPath, extraJars)) {
      artifacts.add(new Transport.Artifact(artifactName(jar.hash()), jar.size(), jar.bytes()));
      libraries.add(new Blob(jar.hash(), jar.size(), null));
      libraryItems.add(new Shipment.Item("library", jar.name(), jar.size(), jar.why()));
    }
    Code.Libraries shared = sharedLibraries(home);
    List<Code.Unit> recipes = new ArrayList<>();
    for (Survey.Unit recipe : survey.recipes()) {
      // A recipe that uses another is a new recipe whenever that one is.
      Set<String> nested =
          recipe.state().shared().stream().map(PerExecutors::id).collect(Collectors.toSet());
      recipes.add(unit(recipe, shared.key() + versions(recipe.state(), nested)));
    }
    // The function's statics may hold any of the recipes, and its classes link to any of the jars.
    StringBuilder context = new StringBuilder(shared.key());
    libraries.forEach(jar -> context.append(jar.hash()));
    recipes.forEach(recipe -> context.append(recipe.key()));
    survey
        .recipes()
        .forEach(
            recipe ->
                context.append(versions(recipe.state(), recipe.state().functions().keySet())));
    Code.Unit main = unit(survey.main(), context.toString());
    addFiles();
    contents.addAll(libraryItems);
    Code code =
        new Code(
            UUID.randomUUID().toString(),
            connection,
            shared,
            main,
            List.copyOf(recipes),
            purity(),
            survey.main().code().silent() && libraries.isEmpty() && recipes.isEmpty(),
            compiledFor,
            List.copyOf(javaApis));
    return new Shipment(code, List.copyOf(artifacts), List.copyOf(contents));
  }

  private void addFiles() {
    Set<String> added = new HashSet<>();
    for (Survey.Unit unit : survey.units()) {
      for (FileSnapshot file : unit.state().files()) {
        if (added.add(file.hash())) {
          artifacts.add(
              new Transport.Artifact(artifactName(file.hash()), file.size(), file.archive()));
          contents.add(new Shipment.Item("file", file.name(), file.size(), "named in shipFile"));
        }
      }
    }
  }

  private Code.Libraries sharedLibraries(ClassLoader home) {
    String key = CLASS_PATHS.getUnchecked(home);
    if (survey.holderOfLibraries() != null) {
      return new Code.Libraries("none", List.of(), null);
    }
    if (survey.settings() == null) {
      return new Code.Libraries(key, List.copyOf(libraries), null);
    }
    Blob settings = state(survey.settings().state().statics(), "static field").blob();
    noteApis(survey.settings().state());
    return new Code.Libraries(key + settings.hash(), List.copyOf(libraries), settings);
  }

  private static String versions(Snapshot state, Set<String> ids) {
    return new TreeSet<>(ids)
        .stream()
            .map(
                id -> id + Contents.hash(Objects.requireNonNull(state.functions().get(id)).bytes()))
            .collect(Collectors.joining());
  }

  @SuppressWarnings("ReferenceEquality")
  private Code.Unit unit(Survey.Unit unit, String context) throws IOException {
    Map<String, Code.State> roots = new TreeMap<>();
    unit.state()
        .functions()
        .forEach((name, section) -> roots.put(name, state(section, "captured value")));
    Code.State statics = state(unit.state().statics(), "static field");
    noteApis(unit.state());
    List<Blob> jars = new ArrayList<>(List.of(blob(ownJar(unit.code()), 0)));
    if (unit == survey.holderOfLibraries()) {
      jars.addAll(libraries);
    }
    String key =
        context
            + statics.blob().hash()
            + statics.writable()
            + jars.stream().map(Blob::hash).toList();
    Set<String> exports =
        unit.code().exports().stream()
            .map(name -> name.replace('/', '.'))
            .collect(Collectors.toUnmodifiableSet());
    return new Code.Unit(
        Contents.hash(ByteString.copyFromUtf8(key)),
        List.copyOf(jars),
        statics,
        Map.copyOf(roots),
        exports);
  }

  private ByteString ownJar(ReachedCode code) throws IOException {
    ClassShrinker.Result classes = ClassShrinker.shrink(code, classPath, hierarchy);
    compiledFor = Math.max(compiledFor, classes.compiledFor());
    javaApis.addAll(classes.javaApis());
    for (ReachedCode.ReachedClass reached : code.classes().values()) {
      long size =
          Objects.requireNonNull(classes.files().get(reached.type().name() + ".class")).size();
      contents.add(
          new Shipment.Item(
              "class", reached.type().javaName(), size, "needed by " + reached.why()));
    }
    for (var resource : code.resources().entrySet()) {
      contents.add(
          new Shipment.Item(
              "resource",
              resource.getKey(),
              resource.getValue().size(),
              "its name is in the code, in a value or in shipResources"));
    }
    SortedMap<String, ByteSource> files = new TreeMap<>(classes.files());
    files.putAll(code.resources());
    return Contents.jar(files);
  }

  private void noteApis(Snapshot state) {
    if (javaApis.addAll(state.javaApis())) {
      compiledFor = Math.max(compiledFor, Runtime.version().feature());
    }
  }

  private Code.State state(Snapshot.Section section, String kind) {
    section
        .entries()
        .forEach(
            entry ->
                contents.add(new Shipment.Item(kind, entry.name(), entry.bytes(), entry.why())));
    return new Code.State(blob(section.bytes(), INLINE_BYTES), section.writable());
  }

  private Code.Purity purity() {
    Code.Purity purity = survey.main().code().purity();
    Snapshot state = survey.main().state();
    boolean changes =
        state.statics().writable()
            || state.functions().values().stream().anyMatch(Snapshot.Section::writable)
            || !survey.recipes().isEmpty();
    return purity == Code.Purity.PURE && changes ? Code.Purity.UNKNOWN : purity;
  }

  private Blob blob(ByteString bytes, int inlineLimit) {
    String hash = Contents.hash(bytes);
    if (bytes.size() <= inlineLimit) {
      return new Blob(hash, bytes.size(), bytes.toByteArray());
    }
    artifacts.add(Contents.artifact(artifactName(hash), bytes));
    return new Blob(hash, bytes.size(), null);
  }

  private static String artifactName(String hash) {
    return "classes/" + Blob.resourceName(hash);
  }
}
