package dev.kindling.internal.state;

import java.io.Externalizable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries a state blob out.
 *
 * <p>Every object exists before any is filled, so cycles need no care. Then all fields, elements
 * and statics are set, which runs no code. Only then come the steps that do run code, such as
 * hashing and {@code readObject}, in the order that the client worked out.
 */
public final class Restorer {
  /**
   * A restored blob.
   *
   * @param objects all its objects, for a later blob to refer to
   * @param result the function, if the blob has one
   */
  public record Restored(List<@Nullable Object> objects, @Nullable Object result) {}

  private final Surroundings surroundings;
  private final Map<Field, DeepAccess.Setter> setters = new HashMap<>();
  private final Map<Class<?>, SerialHooks> hooks = new HashMap<>();
  private final HashTables tables = new HashTables(this::set);
  private final List<ObjectInputValidation> validations = new ArrayList<>();

  private Restorer(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  /** Restores a blob, which may refer to the objects of the statics' blob. */
  public static Restored restore(
      InputStream blob, List<@Nullable Object> statics, Surroundings surroundings)
      throws IOException, ReflectiveOperationException {
    return new Restorer(surroundings).run(StateReader.read(blob, surroundings.loader(), statics));
  }

  private Restored run(StateReader.Parsed blob) throws IOException, ReflectiveOperationException {
    for (Cell cell : blob.cells()) {
      link(cell);
    }
    for (StateReader.Root root : blob.roots()) {
      if (root.tag() == StateFormat.RootTag.ASSIGN) {
        Cell.whenExists(root.item(), value -> set(root.field(), null, value));
      }
    }
    for (int position : blob.order()) {
      if (position == StateFormat.CHECK_TABLES) {
        tables.repair();
      } else {
        complete(blob.cells().get(position));
      }
    }
    tables.requireWhole();
    for (ObjectInputValidation validation : validations) {
      validation.validateObject();
    }
    for (StateReader.Root root : blob.roots()) {
      if (root.tag() == StateFormat.RootTag.REFILL) {
        refill(DeepAccess.get(root.field(), null), Cell.valueOf(root.item()));
      }
    }
    return new Restored(
        blob.cells().stream().map(Cell::valueOf).toList(), Cell.valueOf(blob.result()));
  }

  /** Does all that runs no code. */
  private void link(Cell cell) {
    if (cell.raw instanceof Object[] array) {
      for (int i = 0; i < array.length; i++) {
        int index = i;
        Cell.whenExists(cell.parts.get(i), element -> array[index] = element);
      }
    }
    for (Cell.Level level : cell.levels) {
      if (level.tag() == StateFormat.LevelTag.FIELDS) {
        setFields(
            level.owner(),
            Objects.requireNonNull(cell.raw),
            (Cell.Fields) Objects.requireNonNull(level.items().get(0)));
      }
    }
  }

  /** A serializable JDK class may have other fields here than on the client, as in any stream. */
  void setFields(Class<?> owner, Object target, Cell.Fields fields) {
    for (int i = 0; i < fields.names().size(); i++) {
      Field field = DeepAccess.findField(owner, fields.names().get(i));
      if (field != null) {
        Cell.whenExists(fields.values().get(i), value -> set(field, target, value));
      }
    }
  }

  private void set(Field field, @Nullable Object owner, @Nullable Object value) {
    setters.computeIfAbsent(field, DeepAccess::setter).set(owner, value);
  }

  void validateAtEnd(ObjectInputValidation validation) {
    validations.add(validation);
  }

  private void complete(Cell cell) throws IOException, ReflectiveOperationException {
    if (cell.factory != null) {
      cell.publish(
          cell.factory.build(cell.parts.stream().map(Cell::valueOf).toList(), surroundings));
      return;
    }
    Object raw = Objects.requireNonNull(cell.raw);
    Object result = raw;
    for (Cell.Level level : cell.levels) {
      switch (level.tag()) {
        case FIELDS -> {}
        case TABLE -> tables.fill(raw, level);
        case HOOK -> readObject(raw, level);
        case EXTERNAL -> result = readExternal(raw, level);
        case THREAD_LOCAL -> restoreThreadLocal(raw, level);
      }
    }
    if (cell.resolution == StateFormat.Resolution.NONE) {
      return;
    }
    Method readResolve = hooksOf(raw.getClass()).readResolve();
    @Nullable Object resolved = readResolve == null ? result : DeepAccess.call(readResolve, result);
    if (cell.resolution == StateFormat.Resolution.REPLACE) {
      cell.publish(resolved);
    } else if (resolved != null) {
      absorb(resolved, raw);
    }
  }

  private void readObject(Object target, Cell.Level level) throws IOException {
    HookInput in = new HookInput(this, target, level);
    MethodHandle readObject = hooksOf(level.owner()).readObject();
    if (readObject == null) {
      in.defaultReadObject();
      return;
    }
    try {
      readObject.invokeExact(target, (ObjectInputStream) in);
    } catch (Throwable e) {
      throw DeepAccess.unchecked(e);
    }
  }

  private Object readExternal(Object raw, Cell.Level level)
      throws IOException, ReflectiveOperationException {
    Externalizable made =
        (Externalizable)
            Objects.requireNonNull(DeepAccess.call(raw.getClass().getDeclaredConstructor()));
    made.readExternal(new HookInput(this, made, level));
    return made;
  }

  @SuppressWarnings({
    "unchecked",
    "ThreadLocalUsage"
  }) // The client read the value from this variable.
  private void restoreThreadLocal(Object variable, Cell.Level level) {
    DeepAccess.copyFields(ThreadLocal.class, new ThreadLocal<>(), variable, this::set);
    for (Object item : level.items()) {
      surroundings.carry((ThreadLocal<@Nullable Object>) variable, Cell.valueOf(item));
    }
  }

  private void absorb(Object from, Object into) {
    for (Class<?> level = into.getClass(); level != null; level = level.getSuperclass()) {
      if (level.isInstance(from)) {
        DeepAccess.copyFields(level, from, into, this::set);
      }
    }
  }

  @SuppressWarnings("unchecked") // The contents came from the same field on the client.
  private static void refill(@Nullable Object collection, @Nullable Object contents) {
    if (collection instanceof Map<?, ?> map && contents instanceof Map<?, ?> entries) {
      map.clear();
      ((Map<Object, Object>) map).putAll(entries);
    } else if (collection instanceof Collection<?> elements
        && contents instanceof Collection<?> given) {
      elements.clear();
      ((Collection<Object>) elements).addAll(given);
    }
  }

  private SerialHooks hooksOf(Class<?> type) {
    return hooks.computeIfAbsent(type, SerialHooks::of);
  }
}
