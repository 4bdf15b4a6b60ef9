package dev.kindling.internal.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One set of shipped classes with their static fields, alive on an executor. Thread-safe. */
public final class LoadedCode {
  /** Closures from this size on are deserialized once and shared; smaller ones for each task. */
  public static final int SHARED_CLOSURE_BYTES = 1 << 20;

  private static final int KEPT = 8;
  private static final Map<String, LoadedCode> CACHE = new LinkedHashMap<>(16, 0.75f, true);

  /** A function that one task may call until it closes this. */
  public record Lease(LoadedCode code, ClassLoader loader, Object function)
      implements AutoCloseable {
    @Override
    public void close() {
      code.release();
    }
  }

  // Guarded by CACHE.
  private int users;
  private long weight;
  private volatile String staticsWanted = "";

  private @Nullable ShippedLoader loader;
  private @Nullable Path ownJar;
  private @Nullable String staticsOf;
  private String sharedHash = "";
  private @Nullable Object shared;

  private LoadedCode() {}

  /**
   * Loads a function, or finds it loaded.
   *
   * @param folder where jars may be kept until the executor ends
   */
  public static Lease lease(Code code, Path folder)
      throws IOException, ReflectiveOperationException {
    LoadedCode loaded;

    synchronized (CACHE) {
      loaded = CACHE.computeIfAbsent(code.loaderKey(), key -> new LoadedCode());
      // An earlier function may have changed the statics, and this one was promised the client's.
      if (loaded.users++ == 0 && code.mutableStatics()) {
        loaded.staticsWanted = code.id();
      }
      loaded.weight = code.statics().size() + code.closure().size();
      evict();
    }
    Thread thread = Thread.currentThread();
    ClassLoader session = thread.getContextClassLoader();
    boolean leased = false;
    try {
      ShippedLoader loader = loaded.prepare(code, session, folder);
      Object function =
          code.closure().size() < SHARED_CLOSURE_BYTES
              ? read(code, session, loader)
              : loaded.shared(code, session, loader);
      leased = true;
      return new Lease(loaded, loader, function);
    } finally {
      thread.setContextClassLoader(session);
      if (!leased) {
        loaded.release();
      }
    }
  }

  private synchronized ShippedLoader prepare(Code code, ClassLoader session, Path folder)
      throws IOException, ReflectiveOperationException {
    if (loader == null) {
      loader = download(code.jars(), session, folder);
    }
    Thread.currentThread().setContextClassLoader(loader);
    if (!staticsWanted.equals(staticsOf)) {
      staticsOf = null;
      shared = null;
      EntryStream.replay(code.statics().open(session), loader);
      registerDrivers(loader);
      staticsOf = staticsWanted;
    }
    return loader;
  }

  /** The JDK looks for JDBC drivers once, long before these classes arrive. */
  private static void registerDrivers(ShippedLoader loader) throws ClassNotFoundException {
    if (loader.findResource("META-INF/services/java.sql.Driver") != null) {
      ServiceLoader.load(loader.loadClass("java.sql.Driver"), loader)
          .forEach(Objects::requireNonNull);
    }
  }

  private ShippedLoader download(List<Blob> jars, ClassLoader session, Path folder)
      throws IOException {
    Files.createDirectories(folder);
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      Path jar = folder.resolve(jars.get(i).hash() + ".jar");
      if (i == 0 || !Files.exists(jar)) {
        Path fresh = Files.createTempFile(folder, "code", ".jar");
        try (InputStream in = jars.get(i).open(session)) {
          Files.copy(in, fresh, StandardCopyOption.REPLACE_EXISTING);
        }
        // Libraries stay for later functions. The user's own classes go with their loader.
        if (i == 0) {
          ownJar = fresh;
          jar = fresh;
        } else {
          Files.move(fresh, jar, StandardCopyOption.ATOMIC_MOVE);
        }
      }
      urls[i] = jar.toUri().toURL();
    }
    return new ShippedLoader(urls);
  }

  private synchronized Object shared(Code code, ClassLoader session, ShippedLoader loader)
      throws IOException, ReflectiveOperationException {
    if (shared == null || !sharedHash.equals(code.closure().hash())) {
      shared = null;
      shared = read(code, session, loader);
      sharedHash = code.closure().hash();
    }
    return shared;
  }

  private static Object read(Code code, ClassLoader session, ShippedLoader loader)
      throws IOException, ReflectiveOperationException {
    return Objects.requireNonNull(EntryStream.replay(code.closure().open(session), loader));
  }

  private void release() {
    synchronized (CACHE) {
      users--;
    }
  }

  /** Lets idle code go, the longest unused first, while there is too much of it. */
  private static void evict() {
    long total = CACHE.values().stream().mapToLong(code -> code.weight).sum();
    Iterator<LoadedCode> oldest = CACHE.values().iterator();
    while (oldest.hasNext()
        && (CACHE.size() > KEPT || total > Runtime.getRuntime().maxMemory() / 4)) {
      LoadedCode code = oldest.next();
      if (code.users == 0) {
        oldest.remove();
        total -= code.weight;
        code.unload();
      }
    }
  }

  private synchronized void unload() {
    try {
      if (loader != null) {
        loader.close();
      }
      if (ownJar != null) {
        Files.delete(ownJar);
      }
    } catch (IOException e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.WARNING, "Old code could not be removed", e);
    }
  }
}
