package dev.kindling.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One node of a state blob, and the object that it has become, if it has become one yet. */
final class Cell {
  /** One class's share of an instance. */
  record Level(Class<?> owner, StateFormat.LevelTag tag, List<@Nullable Object> items) {}

  /** Named values, each a cell, a primitive or null. */
  record Fields(List<String> names, List<@Nullable Object> values) {}

  /** The object that is being filled. It differs from the value if {@code readResolve} says so. */
  @Nullable Object raw;

  @Nullable Factory factory;
  StateFormat.Resolution resolution = StateFormat.Resolution.NONE;

  /** An array's elements, or a factory's arguments. */
  List<@Nullable Object> parts = List.of();

  List<Level> levels = List.of();

  private boolean exists;
  private @Nullable Object value;
  private @Nullable List<Consumer<@Nullable Object>> waiting;

  /** The object that an item stands for, which must exist by now. */
  static @Nullable Object valueOf(@Nullable Object item) {
    if (!(item instanceof Cell cell)) {
      return item;
    }
    if (!cell.exists) {
      throw new IllegalStateException("a value is needed before it has been restored");
    }
    return cell.value;
  }

  /** Gives an item's object to a user now, or as soon as it exists. */
  static void whenExists(@Nullable Object item, Consumer<@Nullable Object> user) {
    if (item instanceof Cell cell && !cell.exists) {
      if (cell.waiting == null) {
        cell.waiting = new ArrayList<>();
      }
      cell.waiting.add(user);
    } else {
      user.accept(valueOf(item));
    }
  }

  void publish(@Nullable Object object) {
    value = object;
    exists = true;
    if (waiting != null) {
      waiting.forEach(user -> user.accept(object));
      waiting = null;
    }
  }
}
