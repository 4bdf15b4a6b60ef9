package dev.kindling;

import dev.kindling.internal.plan.Selection;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses columns of whatever table it is used on. Immutable; {@link Functions} makes them. */
public final class Selector {
  private final Selection selection;

  Selector(Selection selection) {
    this.selection = selection;
  }

  static Selector byName(Predicate<String> test) {
    return new Selector((names, schema) -> names.stream().filter(test).toList());
  }

  Selection selection() {
    return selection;
  }

  /** The columns that both choose. */
  public Selector and(Selector other) {
    return new Selector(
        (names, schema) ->
            selection.choose(names, schema).stream()
                .filter(other.selection.choose(names, schema)::contains)
                .toList());
  }

  /** The columns that this chooses, then those that only the other does. */
  public Selector or(Selector other) {
    return new Selector(
        (names, schema) ->
            Stream.concat(
                    selection.choose(names, schema).stream(),
                    other.selection.choose(names, schema).stream())
                .distinct()
                .toList());
  }

  /** The columns that this does not choose. */
  public Selector not() {
    return new Selector(
        (names, schema) ->
            names.stream()
                .filter(Predicate.not(selection.choose(names, schema)::contains))
                .toList());
  }
}
