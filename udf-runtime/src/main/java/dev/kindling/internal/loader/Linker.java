package dev.kindling.internal.loader;

import dev.kindling.internal.state.Lambdas;
import dev.kindling.internal.state.Restorer;
import dev.kindling.internal.state.Surroundings;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns one {@link Code} into live objects, in three layers of class loaders.
 *
 * <ol>
 *   <li>The libraries, which all functions of a connection share.
 *   <li>The classes of each {@code PerExecutor} value, which all its users share.
 *   <li>The function's other classes. If their static fields may be written, each copy of the
 *       function has a loader of its own, and so has its own statics and enum constants.
 * </ol>
 */
final class Linker {
  private final Code code;
  private final Loaders loaders;
  private final FileStore files;
  private final WeakCache<ShippedLoader> sharedLoaders;
  private final SharedValues values;

  Linker(
      Code code,
      Loaders loaders,
      FileStore files,
      WeakCache<ShippedLoader> sharedLoaders,
      SharedValues values) {
    this.code = code;
    this.loaders = loaders;
    this.files = files;
    this.sharedLoaders = sharedLoaders;
    this.values = values;
  }

  /** The keys of the shared values that this code uses. */
  static Set<SharedValues.Key> valueKeys(Code code) {
    Set<SharedValues.Key> keys = new HashSet<>();
    for (Code.Unit unit : code.recipes()) {
      unit.roots().keySet().forEach(id -> keys.add(valueKey(unit, id)));
    }
    return keys;
  }

  private static SharedValues.Key valueKey(Code.Unit unit, String id) {
    return new SharedValues.Key(
        id, unit.key() + Objects.requireNonNull(unit.roots().get(id)).blob().hash());
  }

  /** A new copy of the function. */
  FunctionCopy copy() throws IOException, ReflectiveOperationException {
    Code.Unit main = code.main();
    ThreadLocals carried = new ThreadLocals();
    if (!main.statics().writable()) {
      ShippedLoader loader = sharedLoaders.get(main.key(), () -> loadMain(carried));
      return new FunctionCopy(loader, root(code.function(), loader, carried), carried);
    }
    ShippedLoader loader = loadMain(carried);
    Object function = root(code.function(), loader, carried);
    loader.setStatics(List.of());
    return new FunctionCopy(loader, function, carried);
  }

  private ShippedLoader loadMain(ThreadLocals carried)
      throws IOException, ReflectiveOperationException {
    ShippedLoader libraries = libraries();
    Map<String, ShippedLoader> imports = new HashMap<>();
    for (Code.Unit unit : code.recipes()) {
      boolean holdsLibraries = unit.jars().size() > 1;
      if (holdsLibraries || !unit.exports().isEmpty()) {
        ShippedLoader exporter = recipeLoader(unit);
        unit.exports().forEach(name -> imports.put(name, exporter));
        libraries = holdsLibraries ? exporter : libraries;
      }
    }
    return load(code.main(), loaders.create(libraries, imports), carried);
  }

  private ShippedLoader recipeLoader(Code.Unit unit)
      throws IOException, ReflectiveOperationException {
    ShippedLoader libraries = libraries();
    return sharedLoaders.get(
        unit.key(), () -> load(unit, loaders.create(libraries, Map.of()), new ThreadLocals()));
  }

  private ShippedLoader libraries() throws IOException, ReflectiveOperationException {
    Code.Libraries libraries = code.libraries();
    ShippedLoader loader = sharedLoaders.get(libraries.key(), () -> firstLibraries(libraries));
    loaders.addJars(loader, libraries.jars());
    return loader;
  }

  private ShippedLoader firstLibraries(Code.Libraries libraries)
      throws IOException, ReflectiveOperationException {
    ShippedLoader loader = loaders.create(null, Map.of());
    loaders.addJars(loader, libraries.jars());
    if (libraries.settings() != null) {
      restore(libraries.settings(), loader, new ThreadLocals());
    }
    return loader;
  }

  private ShippedLoader load(Code.Unit unit, ShippedLoader loader, ThreadLocals carried)
      throws IOException, ReflectiveOperationException {
    loaders.addJars(loader, unit.jars());
    loader.setStatics(restore(unit.statics().blob(), loader, carried).objects());
    Loaders.registerDrivers(loader);
    return loader;
  }

  private Object root(Code.State state, ShippedLoader loader, ThreadLocals carried)
      throws IOException, ReflectiveOperationException {
    return Objects.requireNonNull(restore(state.blob(), loader, carried).result());
  }

  private Restorer.Restored restore(Blob blob, ShippedLoader loader, ThreadLocals carried)
      throws IOException, ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (InputStream in = loaders.open(blob)) {
      thread.setContextClassLoader(loader);
      return Restorer.restore(in, loader.statics(), new Around(loader, carried));
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private Object build(Code.Unit unit, String id) throws Exception {
    ShippedLoader loader = recipeLoader(unit);
    ThreadLocals carried = new ThreadLocals();
    PerExecutor.Recipe<?> recipe =
        (PerExecutor.Recipe<?>) root(Objects.requireNonNull(unit.roots().get(id)), loader, carried);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    carried.enter();
    try {
      return values.keep(valueKey(unit, id), recipe.build(), loader);
    } finally {
      carried.leave();
      thread.setContextClassLoader(before);
    }
  }

  private final class Around implements Surroundings {
    private final ShippedLoader loader;
    private final ThreadLocals carried;

    Around(ShippedLoader loader, ThreadLocals carried) {
      this.loader = loader;
      this.carried = carried;
    }

    @Override
    public ClassLoader loader() {
      return loader;
    }

    @Override
    public Lambdas lambdas() {
      return loader.lambdas();
    }

    @Override
    public Object perExecutor(String id) {
      Code.Unit unit =
          code.recipes().stream()
              .filter(recipes -> recipes.roots().containsKey(id))
              .findFirst()
              .orElseThrow();
      return values.handle(valueKey(unit, id), () -> build(unit, id));
    }

    @Override
    public Object shippedFile(String hash, long size, String name) {
      try {
        return files.fetch(new Blob(hash, size, null), name);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void carry(ThreadLocal<@Nullable Object> variable, @Nullable Object value) {
      carried.add(variable, value);
    }
  }
}
