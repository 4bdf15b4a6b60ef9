package dev.kindling.internal.ship;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.PerExecutors;
import dev.kindling.internal.ship.reach.Changes;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.LibrarySettings;
import dev.kindling.internal.ship.reach.ParsedClass;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.ship.reach.ReachedCode;
import dev.kindling.internal.ship.reach.Unshippable;
import dev.kindling.internal.ship.state.GraphWalker;
import dev.kindling.internal.ship.state.Snapshot;
import dev.kindling.udf.PerExecutor;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the code and the values of a function, and those of its {@code PerExecutor} recipes.
 *
 * <p>Each recipe is surveyed as a function of its own, so that it is the same whoever uses it.
 * Where its value is of the user's classes, those classes move to the recipe's loader, and the
 * function is surveyed again without them.
 */
final class Surveyor {
  /** Each round moves at least one more link of a chain of classes, and real ones settle in two. */
  private static final int ROUNDS = 20;

  private final Object function;
  private final Extras extras;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;

  /** A unit that is still being surveyed. */
  private final class Draft {
    final Reach reach;
    final GraphWalker walker;
    final SortedMap<String, Object> functions = new TreeMap<>();
    final Set<PerExecutor<?>> shared = new HashSet<>();

    Draft(Set<String> imports) {
      reach = new Reach(classPath, hierarchy, imports);
      walker = new GraphWalker(classPath, hierarchy, reach);
    }
  }

  Surveyor(Object function, Extras extras, ClassPath classPath, Hierarchy hierarchy) {
    this.function = function;
    this.extras = extras;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
  }

  Survey survey() {
    Survey apart = survey(null);
    Set<String> libraryClasses = apart.libraries().classes();
    List<Field> settings =
        LibrarySettings.find(
            classPath,
            hierarchy,
            apart.units().stream().map(Survey.Unit::code).toList(),
            libraryClasses);
    Survey.Unit own = null;
    if (!settings.isEmpty()) {
      Draft draft = new Draft(Set.of());
      Snapshot state = draft.walker.walk(Map.of(), "", settings);
      own = new Survey.Unit(draft.reach.result(), state);
    }
    Survey whole = new Survey(apart.main(), apart.recipes(), own, null);
    return librariesSeeUserClasses(whole) ? survey(settings) : whole;
  }

  /** Whether the libraries cannot have the loader that they share with other functions. */
  private static boolean librariesSeeUserClasses(Survey survey) {
    Set<String> libraryClasses = survey.libraries().classes();
    Survey.Unit settings = survey.settings();
    if (libraryClasses.isEmpty()) {
      return false;
    }
    if (settings != null
        && !(settings.code().classes().isEmpty() && settings.state().shared().isEmpty())) {
      return true;
    }
    Set<String> packages =
        libraryClasses.stream().map(Surveyor::packageOf).collect(Collectors.toSet());
    for (Survey.Unit unit : survey.units()) {
      ReachedCode code = unit.code();
      // With recipes the libraries lie in their loader, from which the function's classes are
      // hidden.
      boolean mayBeLookedUp =
          code.findsByName() && (survey.recipes().isEmpty() || !unit.equals(survey.main()));
      if (mayBeLookedUp
          || !code.linkedByLibraries().isEmpty()
          || code.classes().keySet().stream()
              .map(Surveyor::packageOf)
              .anyMatch(packages::contains)) {
        return true;
      }
    }
    return false;
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('/') + 1);
  }

  /**
   * If settings are given, one unit holds them and the libraries: that of all recipes, if there are
   * any.
   */
  private Survey survey(@Nullable List<Field> settings) {
    Set<String> imports = Set.of();
    List<Draft> recipes = List.of();
    for (int round = 0; round < ROUNDS; round++) {
      Draft main = new Draft(imports);
      main.reach.include(extras.classes(), extras.resources());
      recipes.forEach(recipe -> main.reach.learnFrom(recipe.reach));
      main.functions.put(Code.FUNCTION, function);
      Snapshot state = main.walker.walk(main.functions, "the function", List.of());
      if (state.shared().isEmpty() && imports.isEmpty()) {
        state =
            settings == null || settings.isEmpty()
                ? state
                : main.walker.walk(main.functions, "the function", settings);
        Survey.Unit unit = new Survey.Unit(main.reach.result(), state);
        return new Survey(unit, List.of(), null, settings == null ? null : unit);
      }
      // A static field of an imported class may be all that leads to a PerExecutor.
      Stream<PerExecutor<?>> earlier = recipes.stream().flatMap(recipe -> recipe.shared.stream());
      Map<Draft, Survey.Unit> units =
          surveyRecipes(
              Stream.concat(state.shared().stream(), earlier).toList(), main.reach, settings);
      recipes = List.copyOf(units.keySet());
      Set<String> exports =
          units.values().stream()
              .flatMap(unit -> unit.code().exports().stream())
              .collect(Collectors.toSet());
      if (exports.equals(imports)) {
        Survey.Unit unit = new Survey.Unit(main.reach.result(), state);
        List<Survey.Unit> all = List.copyOf(units.values());
        all.forEach(recipe -> requireNoSharedWrites(recipe.code(), unit.code()));
        units.forEach((draft, recipe) -> requireNoSharedChanges(main, unit, draft, recipe));
        return new Survey(unit, all, null, settings == null ? null : all.get(0));
      }
      imports = exports;
    }
    throw new Unshippable(
        "the classes of the function and of its PerExecutor values could not be told apart.\n  Give the values an interface of the JDK's as their type.");
  }

  /**
   * Recipes of one lambda have one unit, and so have those that share a class or another recipe.
   */
  private Map<Draft, Survey.Unit> surveyRecipes(
      List<PerExecutor<?>> shared, Reach function, @Nullable List<Field> settings) {
    Deque<Set<PerExecutor<?>>> waiting =
        new ArrayDeque<>(
            shared.stream()
                .collect(
                    Collectors.groupingBy(
                        value ->
                            settings == null ? PerExecutors.recipe(value).getClass() : Object.class,
                        LinkedHashMap::new,
                        Collectors.<PerExecutor<?>>toSet()))
                .values());
    Map<Draft, Survey.Unit> units = new LinkedHashMap<>();
    while (!waiting.isEmpty()) {
      Draft draft = new Draft(Set.of());
      draft.shared.addAll(waiting.remove());
      Survey.Unit unit = surveyGroup(draft, function, settings);
      Draft overlapping =
          units.keySet().stream()
              .filter(
                  other ->
                      !Collections.disjoint(other.shared, draft.shared)
                          || !Collections.disjoint(
                              Objects.requireNonNull(units.get(other)).code().exports(),
                              unit.code().exports()))
              .findFirst()
              .orElse(null);
      if (overlapping == null) {
        units.put(draft, unit);
      } else {
        units.remove(overlapping);
        waiting.add(Sets.union(overlapping.shared, draft.shared));
      }
    }
    return units;
  }

  private Survey.Unit surveyGroup(Draft draft, Reach function, @Nullable List<Field> settings) {
    draft.reach.include(extras.classes(), extras.resources());
    Set<String> required = settings == null ? Set.of() : function.result().linkedByLibraries();
    while (true) {
      draft.shared.forEach(
          value -> draft.functions.put(PerExecutors.id(value), PerExecutors.recipe(value)));
      Snapshot state =
          draft.walker.walk(
              draft.functions,
              "the recipe of a PerExecutor",
              Objects.requireNonNullElse(settings, List.of()));
      boolean grew = draft.shared.addAll(state.shared());
      if (!draft.reach.export(function, required) && !grew) {
        return new Survey.Unit(draft.reach.result(), state);
      }
    }
  }

  /** A recipe has its own copy of each object, so neither side would see the other's changes. */
  private void requireNoSharedChanges(
      Draft function, Survey.Unit ofFunction, Draft recipe, Survey.Unit ofRecipe) {
    Supplier<Changes> changes =
        Suppliers.memoize(() -> new Changes(hierarchy, function.reach, recipe.reach));
    String path = ofFunction.state().holdings().findChanged(ofRecipe.state().holdings(), changes);
    if (path != null) {
      throw new Unshippable(
          "an object that both the function and the recipe of a PerExecutor hold is changed by one of them, but on the cluster each has its own copy of it."
              + "\n  path: "
              + path
              + "\n  Keep it in the PerExecutor's value, and use it only from there.");
    }
  }

  /**
   * A recipe has its own copy of the statics, so the function would not see what it does to them.
   */
  private static void requireNoSharedWrites(ReachedCode recipe, ReachedCode function) {
    for (String written : recipe.writtenStatics()) {
      int dot = written.lastIndexOf('.');
      ReachedCode.ReachedClass owner = function.classes().get(written.substring(0, dot));
      if (owner != null && owner.statics().contains(written.substring(dot + 1))) {
        throw new Unshippable(
            "the static field "
                + ParsedClass.javaName(written)
                + " is changed by the code of a PerExecutor and read by the function, but on the cluster each has its own copy of it."
                + "\n  Keep it in the PerExecutor's value, and read it from there.");
      }
    }
  }
}
