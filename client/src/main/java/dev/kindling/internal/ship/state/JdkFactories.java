package dev.kindling.internal.ship.state;

import com.google.common.collect.ImmutableMap;
import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.state.Factory;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.text.RuleBasedCollator;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows the objects that are made again by a {@link Factory}, and from which values. */
final class JdkFactories {
  /** The interfaces of loggers, and the classes that give a logger for a name. */
  private static final Map<String, String> LOGGERS =
      ImmutableMap.of(
          Packages.SLF4J + ".Logger",
          Packages.SLF4J + ".LoggerFactory",
          "org.apache.logging.log4j.Logger",
          "org.apache.logging.log4j.LogManager",
          Packages.COMMONS_LOGGING + ".Log",
          Packages.COMMONS_LOGGING + ".LogFactory",
          "java.util.logging.Logger",
          "java.util.logging.Logger",
          "java.lang.System$Logger",
          "java.lang.System");

  private static final ClassValue<Optional<Class<?>>> LOGGER_TYPE =
      new ClassValue<>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          if (LOGGERS.containsKey(type.getName())) {
            return Optional.of(type);
          }
          return Stream.concat(
                  Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
              .flatMap(parent -> get(parent).stream())
              .findFirst();
        }
      };

  /** A call of a factory. */
  record Call(Factory factory, Node.Mutability mutability, List<@Nullable Object> arguments) {}

  private JdkFactories() {}

  /** How to make an object, or null if its fields are to be copied. */
  static @Nullable Call of(Node node) {
    Object value = node.value;
    try {
      Optional<Class<?>> logger = LOGGER_TYPE.get(value.getClass());
      if (logger.isPresent()) {
        return logger(value, logger.get());
      }
      if (value instanceof ClassLoader) {
        return frozen(Factory.CLASS_LOADER);
      }
      return JdkTypes.isJdk(value.getClass()) ? ofJdk(node) : null;
    } catch (ReflectiveOperationException
        | java.security.GeneralSecurityException
        | CloneNotSupportedException e) {
      throw new Obstacle(node, "it could not be read: " + e);
    }
  }

  @SuppressWarnings("deprecation") // isAccessible() tells of the flag, which is what is wanted.
  private static @Nullable Call ofJdk(Node node)
      throws ReflectiveOperationException,
          java.security.GeneralSecurityException,
          CloneNotSupportedException {
    Object value = node.value;
    if (value instanceof DateTimeFormatter formatter) {
      return new Call(
          Factory.FORMATTER, Node.Mutability.FROZEN, FormatterCalls.of(formatter, node));
    }
    if (value instanceof Charset charset) {
      return frozen(Factory.BY_NAME, Charset.class, "forName", charset.name());
    }
    if (value instanceof Path path && path.getFileSystem().equals(FileSystems.getDefault())) {
      return frozen(Factory.PATH, path.toString());
    }
    if (value instanceof Executable member) {
      String name = member instanceof Method ? member.getName() : "<init>";
      return frozen(
          Factory.EXECUTABLE,
          Stream.concat(
                  Stream.of(member.isAccessible(), member.getDeclaringClass(), name),
                  Arrays.stream(member.getParameterTypes()))
              .toArray());
    }
    if (value instanceof Field field) {
      return frozen(
          Factory.FIELD, field.isAccessible(), field.getDeclaringClass(), field.getName());
    }
    if (value instanceof TypeVariable<?> variable) {
      return frozen(Factory.TYPE_VARIABLE, variable.getGenericDeclaration(), variable.getName());
    }
    if (value instanceof MessageDigest digest) {
      if (!MessageDigest.isEqual(
          ((MessageDigest) digest.clone()).digest(),
          MessageDigest.getInstance(digest.getAlgorithm()).digest())) {
        throw new Obstacle(node, "it is in the middle of a digest", "Call reset() on it first.");
      }
      return mutable(Factory.BY_NAME, MessageDigest.class, "getInstance", digest.getAlgorithm());
    }
    if (value instanceof RuleBasedCollator collator) {
      return mutable(
          Factory.COLLATOR,
          collator.getRules(),
          collator.getStrength(),
          collator.getDecomposition());
    }
    if (value instanceof ByteBuffer buffer && buffer.hasArray()) {
      return mutable(
          Factory.BYTE_BUFFER,
          buffer.array(),
          buffer.arrayOffset(),
          buffer.capacity(),
          buffer.limit(),
          buffer.position(),
          buffer.order() == ByteOrder.BIG_ENDIAN);
    }
    if (value instanceof HttpClient client) {
      return httpClient(client, node);
    }
    if (value.getClass() == SoftReference.class || value.getClass() == WeakReference.class) {
      return mutable(
          value instanceof SoftReference ? Factory.SOFT_REFERENCE : Factory.WEAK_REFERENCE,
          ((Reference<?>) value).get());
    }
    return null;
  }

  /** A logger belongs to the cluster's logging, under the same name. */
  private static Call logger(Object logger, Class<?> type) throws ReflectiveOperationException {
    Class<?> factory = Class.forName(LOGGERS.get(type.getName()), false, type.getClassLoader());
    if (factory.getSimpleName().equals("LogFactory")) {
      // This kind does not tell its name.
      return frozen(Factory.BY_NAME, factory, "getLog", "function");
    }
    return frozen(
        Factory.BY_NAME,
        factory,
        "getLogger",
        Objects.toString(type.getMethod("getName").invoke(logger), ""));
  }

  private static Call httpClient(HttpClient client, Node node)
      throws java.security.GeneralSecurityException {
    if (client.executor().isPresent()
        || client.cookieHandler().isPresent()
        || !client.sslContext().equals(javax.net.ssl.SSLContext.getDefault())) {
      throw new Obstacle(node, "it has an executor, cookies or an SSL context of its own");
    }
    return frozen(
        Factory.HTTP_CLIENT,
        client.version(),
        client.followRedirects(),
        client.connectTimeout().orElse(null),
        client.authenticator().orElse(null),
        client.proxy().orElse(null));
  }

  private static Call frozen(Factory factory, @Nullable Object... arguments) {
    return new Call(factory, Node.Mutability.FROZEN, Arrays.asList(arguments));
  }

  private static Call mutable(Factory factory, @Nullable Object... arguments) {
    return new Call(factory, Node.Mutability.MUTABLE, Arrays.asList(arguments));
  }
}
