package dev.kindling.internal.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * Defines the classes that came with a function. Of the server's classes it shows only the JDK,
 * Kindling's runtime, Spark and Hadoop, so the user's version of a library always wins.
 */
final class ShippedLoader extends URLClassLoader {
  private static final int KEPT_VALUES = 32;

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader server = ShippedLoader.class.getClassLoader();
  private final Map<UUID, Memo<?>> memos = new LinkedHashMap<>();

  ShippedLoader(URL[] jars) {
    super("kindling", jars, getPlatformClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (Packages.isRuntime(name) || Packages.isServer(name)) {
      return server.loadClass(name);
    }
    try {
      return super.findClass(name);
    } catch (UnsupportedClassVersionError e) {
      return defineAsJava17(name);
    } catch (ClassNotFoundException e) {
      if (name.startsWith("scala.")) {
        return server.loadClass(name);
      }
      throw e;
    }
  }

  /**
   * The instruction set has not changed since Java 17: only the version number stands in the way.
   */
  private Class<?> defineAsJava17(String name) throws ClassNotFoundException {
    try (InputStream in =
        Objects.requireNonNull(getResourceAsStream(name.replace('.', '/') + ".class"))) {
      byte[] bytes = in.readAllBytes();
      ByteBuffer.wrap(bytes).putInt(4, 61);
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  synchronized Memo<?> share(Memo<?> memo) {
    Memo<?> shared = Objects.requireNonNullElse(memos.remove(memo.id()), memo);
    memos.put(memo.id(), shared);
    if (memos.size() > KEPT_VALUES) {
      memos.remove(memos.keySet().iterator().next());
    }
    return shared;
  }

  @Override
  public synchronized void close() throws IOException {
    for (Memo<?> memo : memos.values()) {
      try {
        memo.close();
      } catch (Exception e) {
        System.getLogger("dev.kindling")
            .log(System.Logger.Level.WARNING, "A PerExecutor value failed to close", e);
      }
    }
    super.close();
  }
}
