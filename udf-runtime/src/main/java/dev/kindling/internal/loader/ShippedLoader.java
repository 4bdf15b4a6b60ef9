package dev.kindling.internal.loader;

import dev.kindling.internal.state.Lambdas;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Defines classes that came with a function. Of the server's classes it shows only the JDK,
 * Kindling's runtime, Spark and Hadoop, so the user's version of a library always wins.
 *
 * <p>One such loader holds a connection's libraries. Others each hold one {@link Code.Unit}, and
 * turn to the first for what they lack.
 */
public final class ShippedLoader extends URLClassLoader {
  /** Where a jar keeps the empty classes that stand in for those that only signatures name. */
  public static final String PLACEHOLDERS = "META-INF/kindling/absent/";

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader server = ShippedLoader.class.getClassLoader();
  private final @Nullable ShippedLoader libraries;
  private final Map<String, ShippedLoader> imports;
  private final Lambdas lambdas = new Lambdas(this);
  private final Loaders connection;
  private volatile List<@Nullable Object> statics = List.of();

  ShippedLoader(
      Loaders connection, @Nullable ShippedLoader libraries, Map<String, ShippedLoader> imports) {
    super("kindling", new URL[0], getPlatformClassLoader());
    this.connection = connection;
    this.libraries = libraries;
    this.imports = imports;
  }

  /** Adds a jar, unless it is there already. */
  void add(URL jar) {
    addURL(jar);
  }

  /** Reads an upload of this loader's connection. */
  public InputStream open(Blob blob) throws IOException {
    return connection.open(blob);
  }

  /**
   * A folder, which may not exist yet, that is removed with all that it holds when the connection
   * ends.
   */
  public Path scratch() {
    return connection.folder();
  }

  /** Takes what must run when the connection ends, before its loaders are closed. */
  public void atEnd(Runnable action) {
    connection.atEnd(action);
  }

  Lambdas lambdas() {
    return lambdas;
  }

  /** The objects that its classes' static fields hold, by their place in the blob. */
  List<@Nullable Object> statics() {
    return statics;
  }

  void setStatics(List<@Nullable Object> objects) {
    statics = objects;
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (Packages.isOnCluster(name)) {
      return server.loadClass(name);
    }
    ShippedLoader exporter = imports.get(name);
    if (exporter != null) {
      return exporter.loadClass(name);
    }
    try {
      return super.findClass(name);
    } catch (UnsupportedClassVersionError e) {
      return define(name, "");
    } catch (ClassNotFoundException e) {
      return findElsewhere(name);
    }
  }

  private Class<?> findElsewhere(String name) throws ClassNotFoundException {
    try {
      if (libraries != null) {
        return libraries.loadClass(name);
      }
      if (name.startsWith("scala.")) {
        return server.loadClass(name);
      }
      throw new ClassNotFoundException(name);
    } catch (ClassNotFoundException e) {
      return define(name, PLACEHOLDERS);
    }
  }

  /**
   * The instruction set has not changed since Java 17: only the version number stands in the way.
   */
  private Class<?> define(String name, String folder) throws ClassNotFoundException {
    String file = folder + name.replace('.', '/') + ".class";
    if (super.findResource(file) == null) {
      throw new ClassNotFoundException(name);
    }
    try (InputStream in = Objects.requireNonNull(getResourceAsStream(file))) {
      byte[] bytes = in.readAllBytes();
      ByteBuffer.wrap(bytes).putInt(4, 61);
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    for (ShippedLoader loader : resourceHolders()) {
      URL found = loader.findOwnResource(name);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    List<URL> found = new ArrayList<>();
    for (ShippedLoader loader : resourceHolders()) {
      found.addAll(Collections.list(loader.findOwnResources(name)));
    }
    return Collections.enumeration(found);
  }

  private @Nullable URL findOwnResource(String name) {
    return super.findResource(name);
  }

  private Enumeration<URL> findOwnResources(String name) throws IOException {
    return super.findResources(name);
  }

  /** A library that asks its own loader for a resource means the application's too. */
  private Set<ShippedLoader> resourceHolders() {
    Set<ShippedLoader> holders = new LinkedHashSet<>();
    if (libraries == null
        && Thread.currentThread().getContextClassLoader() instanceof ShippedLoader running) {
      holders.add(running);
    }
    for (ShippedLoader loader = this; loader != null; loader = loader.libraries) {
      holders.add(loader);
    }
    return holders;
  }
}
