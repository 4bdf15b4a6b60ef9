package dev.kindling.internal.loader;

import dev.kindling.internal.util.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a function's {@link Entry} objects with the classes of its loader, and carries them out.
 */
final class EntryStream extends ObjectInputStream {
  private final ShippedLoader loader;

  private EntryStream(InputStream in, ShippedLoader loader) throws IOException {
    super(in);
    this.loader = loader;
    enableResolveObject(true);
  }

  /** Reads to the end, and gives the function if the stream has one. */
  static @Nullable Object replay(InputStream in, ShippedLoader loader)
      throws IOException, ReflectiveOperationException {
    try (EntryStream stream = new EntryStream(in, loader)) {
      Object function = null;
      for (Object entry = stream.readObject(); entry != null; entry = stream.readObject()) {
        if (entry instanceof Entry.Root root) {
          function = root.function();
        } else if (entry instanceof Entry.Assign assign) {
          stream.field(assign.owner(), assign.field()).set(assign.target(), assign.value());
        } else if (entry instanceof Entry.Recompute again) {
          Method initializer =
              loader.loadClass(again.owner()).getDeclaredMethod(Entry.INITIALIZER + again.field());
          initializer.setAccessible(true);
          stream.field(again.owner(), again.field()).set(null, initializer.invoke(null));
        }
      }
      return function;
    }
  }

  private java.lang.reflect.Field field(String owner, String name)
      throws ReflectiveOperationException {
    Class<?> type = loader.loadClass(owner);
    var field =
        (type.isInterface() ? loader.loadClass(owner + Entry.HOLDER) : type).getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass description)
      throws IOException, ClassNotFoundException {
    Class<?> primitive =
        description.getName().matches("[a-z]+") ? primitive(description.getName()) : null;
    return primitive != null ? primitive : Class.forName(description.getName(), false, loader);
  }

  private static @Nullable Class<?> primitive(String name) {
    return Stream.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class)
        .filter(type -> type.getName().equals(name))
        .findAny()
        .orElse(null);
  }

  @Override
  @SuppressWarnings("deprecation") // The stream wants the class, and nothing else gives it.
  protected Class<?> resolveProxyClass(String[] interfaces) throws ClassNotFoundException {
    Class<?>[] types = new Class<?>[interfaces.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = loader.loadClass(interfaces[i]);
    }
    return java.lang.reflect.Proxy.getProxyClass(loader, types);
  }

  @Override
  protected @Nullable Object resolveObject(Object object) throws IOException {
    try {
      if (object instanceof Entry.Shell shell) {
        return allocate(shell.type());
      }
      if (object instanceof Entry.RecordCopy copy) {
        return Reflection.construct(
            Reflection.canonicalConstructor(copy.type()), copy.components().toArray());
      }
      if (object instanceof Entry.StaticValue value) {
        return field(value.owner(), value.field()).get(null);
      }
      return object instanceof Memo<?> memo ? loader.share(memo) : object;
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  /** An instance on which no constructor has run, made the way serialization makes one. */
  private static Object allocate(Class<?> type) throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object constructor =
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
    return ((Constructor<?>) constructor).newInstance();
  }
}
