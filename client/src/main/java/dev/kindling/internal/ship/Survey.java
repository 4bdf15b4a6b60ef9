package dev.kindling.internal.ship;

import dev.kindling.internal.ship.reach.Libraries;
import dev.kindling.internal.ship.reach.ReachedCode;
import dev.kindling.internal.ship.state.Snapshot;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that must travel with a function.
 *
 * @param recipes the recipes of its {@code PerExecutor} values, grouped by the classes that they
 *     share
 * @param settings the static fields of libraries that the program has set, unless a unit holds them
 * @param holderOfLibraries the unit whose loader holds the libraries, if they must see its classes
 */
record Survey(
    Unit main, List<Unit> recipes, @Nullable Unit settings, @Nullable Unit holderOfLibraries) {
  /** What one class loader on the cluster holds. */
  record Unit(ReachedCode code, Snapshot state) {}

  List<Unit> units() {
    return Stream.of(Stream.of(main), recipes.stream(), Stream.ofNullable(settings))
        .flatMap(units -> units)
        .toList();
  }

  Libraries.Use libraries() {
    return Libraries.Use.union(units().stream().map(unit -> unit.code().libraries()).toList());
  }
}
