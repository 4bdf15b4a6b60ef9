package dev.kindling.internal.loader;

import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the class loaders of one connection, and keeps their jars in a folder. Thread-safe. */
final class Loaders {
  private final Path folder;
  private final ClassLoader session;
  private final Set<ShippedLoader> made =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final List<Runnable> endings = new CopyOnWriteArrayList<>();

  /** {@code session} is the loader through which Spark serves the connection's uploads. */
  Loaders(Path folder, ClassLoader session) {
    this.folder = folder;
    this.session = session;
  }

  ShippedLoader create(@Nullable ShippedLoader libraries, Map<String, ShippedLoader> imports) {
    ShippedLoader loader = new ShippedLoader(this, libraries, imports);
    made.add(loader);
    return loader;
  }

  Path folder() {
    return folder;
  }

  void atEnd(Runnable action) {
    endings.add(action);
  }

  InputStream open(Blob blob) throws IOException {
    return blob.open(session);
  }

  void addJars(ShippedLoader loader, List<Blob> jars) throws IOException {
    for (Blob jar : jars) {
      loader.add(download(jar).toUri().toURL());
    }
    Slf4jProvider.install(loader);
  }

  private synchronized Path download(Blob jar) throws IOException {
    Path file = folder.resolve(jar.hash() + ".jar");
    if (!Files.exists(file)) {
      Files.createDirectories(folder);
      try (InputStream in = open(jar)) {
        AtomicFiles.write(file, in::transferTo);
      }
    }
    return file;
  }

  /** The JDK looks for JDBC drivers once, long before these classes arrive. */
  static void registerDrivers(ShippedLoader loader) throws ClassNotFoundException {
    if (loader.findResource("META-INF/services/java.sql.Driver") != null) {
      ServiceLoader.load(loader.loadClass("java.sql.Driver"), loader)
          .forEach(Objects::requireNonNull);
    }
  }

  /** Closes every loader, and removes the jars. */
  void close() throws IOException {
    endings.forEach(Runnable::run);
    endings.clear();
    List<ShippedLoader> loaders;
    synchronized (made) {
      loaders = List.copyOf(made);
    }
    deregisterDrivers(loaders);
    for (ShippedLoader loader : loaders) {
      loader.close();
      // Spark's cache of generated code, or a thread of the function's, may hold a loader for long.
      loader.setStatics(List.of());
    }
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /**
   * A registered driver holds its loader for ever, and only that loader's own code may remove it.
   */
  private static void deregisterDrivers(List<ShippedLoader> loaders) {
    if (DeepAccess.get(DeepAccess.field(java.sql.DriverManager.class, "registeredDrivers"), null)
        instanceof List<?> drivers) {
      drivers.removeIf(
          entry ->
              loaders.contains(DeepAccess.require(entry, "driver").getClass().getClassLoader()));
    }
  }
}
