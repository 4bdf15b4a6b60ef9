package dev.kindling.internal.loader;

import dev.kindling.internal.report.OutputRouter;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands behind the SLF4J that came with a function, and sends its messages of level INFO and above
 * to the function's log. The client's provider may be absent, or write to the client's files.
 *
 * <p>SLF4J's types exist only in the shipped loader, so they are implemented as proxies.
 */
final class Slf4jProvider {
  private static final Set<String> LEVELS = Set.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR");
  private static final Set<String> SHOWN = Set.of("INFO", "WARN", "ERROR");

  /** {@code LoggerFactory.SUCCESSFUL_INITIALIZATION}. */
  private static final int INITIALIZED = 3;

  private final ClassLoader loader;
  private final Class<?> loggerType;
  private final Method formatter;
  private final Map<String, Object> loggers = new ConcurrentHashMap<>();

  private Slf4jProvider(ClassLoader loader) throws ReflectiveOperationException {
    this.loader = loader;
    this.loggerType = loader.loadClass(Packages.SLF4J + ".Logger");
    this.formatter =
        loader
            .loadClass(Packages.SLF4J + ".helpers.MessageFormatter")
            .getMethod("arrayFormat", String.class, Object[].class);
  }

  /**
   * Becomes the provider of a loader's SLF4J 2, unless that has one. Logback stays, since programs
   * cast its loggers to set their levels; it prints to stdout, which is captured too.
   */
  static void install(ClassLoader loader) {
    if (loader.getResource(Packages.SLF4J.replace('.', '/') + "/spi/SLF4JServiceProvider.class")
            == null
        || loader.getResource("ch/qos/logback/classic/Logger.class") != null) {
      return;
    }
    try {
      Class<?> factory = loader.loadClass(Packages.SLF4J + ".LoggerFactory");
      Field state = factory.getDeclaredField("INITIALIZATION_STATE");
      Field provider = factory.getDeclaredField("PROVIDER");
      state.setAccessible(true);
      provider.setAccessible(true);
      // SLF4J holds this lock while it looks for a provider.
      synchronized (factory) {
        if (state.getInt(null) == 0) {
          provider.set(null, new Slf4jProvider(factory.getClassLoader()).provider());
          state.setInt(null, INITIALIZED);
        }
      }
    } catch (ReflectiveOperationException e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.INFO, "This SLF4J is left to find its own provider: " + e);
    }
  }

  private Object provider() throws ReflectiveOperationException {
    Object factory =
        proxy(
            loader.loadClass(Packages.SLF4J + ".ILoggerFactory"),
            (self, method, arguments) ->
                loggers.computeIfAbsent((String) arguments[0], this::logger));
    Map<String, Object> answers =
        Map.of(
            "getLoggerFactory",
            factory,
            "getMarkerFactory",
            helper("BasicMarkerFactory"),
            "getMDCAdapter",
            helper("BasicMDCAdapter"),
            "getRequestedApiVersion",
            "2.0.99");
    return proxy(
        loader.loadClass(Packages.SLF4J + ".spi.SLF4JServiceProvider"),
        (self, method, arguments) -> answers.get(method.getName()));
  }

  private Object helper(String name) throws ReflectiveOperationException {
    return loader.loadClass(Packages.SLF4J + ".helpers." + name).getConstructor().newInstance();
  }

  private Object logger(String name) {
    return proxy(
        loggerType,
        (self, method, arguments) -> {
          String called = method.getName().toUpperCase(Locale.ROOT);
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(self, method, arguments);
          } else if (called.equals("GETNAME")) {
            return name;
          } else if (!LEVELS.contains(called)) {
            return SHOWN.contains(called.substring("IS".length(), called.indexOf("ENABLED")));
          } else if (SHOWN.contains(called)) {
            // A logger that was made on a client with no provider has lost its name.
            log(
                called,
                name.equals("NOP") ? "function" : name,
                method.getParameterTypes(),
                arguments);
          }
          return null;
        });
  }

  /** The arguments are any marker, the message, and then values, an array of them or an error. */
  private void log(String level, String name, Class<?>[] types, Object[] arguments)
      throws ReflectiveOperationException {
    int message = types[0] == String.class ? 0 : 1;
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = message + 1; i < types.length; i++) {
      if (types[i] == Object[].class && arguments[i] != null) {
        values.addAll(Arrays.asList((Object[]) arguments[i]));
      } else {
        values.add(arguments[i]);
      }
    }
    Object formatted = formatter.invoke(null, arguments[message], values.toArray());
    OutputRouter.log(
        level,
        name,
        Objects.toString(formatted.getClass().getMethod("getMessage").invoke(formatted)),
        (Throwable) formatted.getClass().getMethod("getThrowable").invoke(formatted));
  }

  private interface Handler {
    @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable;
  }

  @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
  private Object proxy(Class<?> type, Handler handler) {
    return Proxy.newProxyInstance(
        loader,
        new Class<?>[] {type},
        (self, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> self == arguments[0];
              case "hashCode" -> System.identityHashCode(self);
              case "toString" -> "Kindling's " + type.getName();
              default -> handler.invoke(self, method, arguments);
            });
  }
}
