package dev.kindling.internal.state;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.text.Collator;
import java.text.RuleBasedCollator;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ways to make the objects whose fields cannot be copied, from values that can. */
public enum Factory {
  /** The object that stands in for another, as {@code writeReplace} chose. */
  SAME,
  /** See {@link Lambdas}. */
  LAMBDA,
  /** The id of a {@code PerExecutor}. */
  PER_EXECUTOR,
  /** The hash and the size of the archive of a {@code ShippedFile}, and its name. */
  SHIPPED_FILE,
  /** The handler, then the interfaces. */
  PROXY,
  CLASS_LOADER,
  /** A class, the name of a public static method that takes a string, and that string. */
  BY_NAME,
  /** Whether it is accessible, its class, its name or {@code <init>}, and its parameters' types. */
  EXECUTABLE,
  /** Whether it is accessible, its class and its name. */
  FIELD,
  /** What declares it, and its name. */
  TYPE_VARIABLE,
  /** See {@link Formatters}. */
  FORMATTER,
  PATH,
  /** The rules, the strength and the decomposition. */
  COLLATOR,
  /** The array, its offset, the capacity, limit and position, and whether it is big-endian. */
  BYTE_BUFFER,
  /** The version, redirect policy, timeout, authenticator and proxy selector. */
  HTTP_CLIENT,
  SOFT_REFERENCE,
  WEAK_REFERENCE;

  @SuppressWarnings({
    "NullAway",
    "deprecation"
  }) // The client gives each factory the arguments that it lists.
  @Nullable Object build(List<@Nullable Object> arguments, Surroundings surroundings)
      throws ReflectiveOperationException {
    Object first = arguments.isEmpty() ? null : arguments.get(0);
    return switch (this) {
      case SAME -> first;
      case LAMBDA ->
          surroundings.lambdas().build((String) first, arguments.subList(1, arguments.size()));
      case PER_EXECUTOR -> surroundings.perExecutor((String) first);
      case SHIPPED_FILE ->
          surroundings.shippedFile(
              (String) first, (Long) arguments.get(1), (String) arguments.get(2));
      case PROXY -> proxy((InvocationHandler) first, classes(arguments, 1), surroundings.loader());
      case CLASS_LOADER -> surroundings.loader();
      case BY_NAME ->
          ((Class<?>) first)
              .getMethod((String) arguments.get(1), String.class)
              .invoke(null, arguments.get(2));
      case EXECUTABLE -> {
        Class<?> owner = (Class<?>) arguments.get(1);
        String name = (String) arguments.get(2);
        yield opened(
            name.equals("<init>")
                ? owner.getDeclaredConstructor(classes(arguments, 3))
                : owner.getDeclaredMethod(name, classes(arguments, 3)),
            (Boolean) first);
      }
      case FIELD ->
          opened(
              ((Class<?>) arguments.get(1)).getDeclaredField((String) arguments.get(2)),
              (Boolean) first);
      case TYPE_VARIABLE ->
          Arrays.stream(((GenericDeclaration) first).getTypeParameters())
              .filter(variable -> variable.getName().equals(arguments.get(1)))
              .findFirst()
              .orElseThrow();
      case FORMATTER -> Formatters.build(arguments);
      case PATH -> Path.of((String) first);
      case COLLATOR ->
          collator((String) first, (Integer) arguments.get(1), (Integer) arguments.get(2));
      case BYTE_BUFFER ->
          ByteBuffer.wrap((byte[]) first)
              .slice((Integer) arguments.get(1), (Integer) arguments.get(2))
              .limit((Integer) arguments.get(3))
              .position((Integer) arguments.get(4))
              .order((Boolean) arguments.get(5) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
      case HTTP_CLIENT -> httpClient(arguments);
      case SOFT_REFERENCE -> new SoftReference<>(first);
      case WEAK_REFERENCE -> new WeakReference<>(first);
    };
  }

  private static Class<?>[] classes(List<@Nullable Object> arguments, int from) {
    return arguments.subList(from, arguments.size()).toArray(Class<?>[]::new);
  }

  /** An interface that is not public allows only its own loader. */
  private static Object proxy(
      InvocationHandler handler, Class<?>[] interfaces, ClassLoader loader) {
    ClassLoader chosen = loader;
    for (Class<?> type : interfaces) {
      chosen = Modifier.isPublic(type.getModifiers()) ? chosen : type.getClassLoader();
    }
    return Proxy.newProxyInstance(chosen, interfaces, handler);
  }

  private static Object opened(AccessibleObject member, boolean accessible) {
    if (accessible) {
      member.trySetAccessible();
    }
    return member;
  }

  private static Collator collator(String rules, int strength, int decomposition) {
    try {
      Collator collator = new RuleBasedCollator(rules);
      collator.setStrength(strength);
      collator.setDecomposition(decomposition);
      return collator;
    } catch (java.text.ParseException e) {
      throw new IllegalStateException(e);
    }
  }

  private static HttpClient httpClient(List<@Nullable Object> settings) {
    HttpClient.Builder builder = HttpClient.newBuilder();
    for (Object setting : settings) {
      if (setting instanceof HttpClient.Version version) {
        builder.version(version);
      } else if (setting instanceof HttpClient.Redirect policy) {
        builder.followRedirects(policy);
      } else if (setting instanceof Duration timeout) {
        builder.connectTimeout(timeout);
      } else if (setting instanceof java.net.Authenticator authenticator) {
        builder.authenticator(authenticator);
      } else if (setting instanceof ProxySelector selector) {
        builder.proxy(selector);
      }
    }
    return builder.build();
  }
}
