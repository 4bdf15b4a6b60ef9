package dev.kindling.internal.state;

import java.io.Serializable;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes lambdas from their {@link LambdaSite}. The compiler's {@code $deserializeLambda$} is not
 * used: most lambdas have none, and it confuses references to one inherited method (JDK-8161257).
 */
public final class Lambdas {
  /** Each link defines a class that lives as long as its host, so each site is linked once. */
  private final Map<String, MethodHandle> linked = new ConcurrentHashMap<>();

  private final ClassLoader loader;

  public Lambdas(ClassLoader loader) {
    this.loader = loader;
  }

  Object build(String site, List<@Nullable Object> captured) {
    MethodHandle factory = linked.get(site);
    try {
      if (factory == null) {
        factory = link(LambdaSite.decode(site));
        linked.put(site, factory);
      }
      return factory.invokeWithArguments(captured);
    } catch (Throwable e) {
      throw DeepAccess.unchecked(e);
    }
  }

  private MethodHandle link(LambdaSite site)
      throws ReflectiveOperationException, LambdaConversionException {
    Class<?> host = load(site.host());
    Class<?> owner = load(site.owner());
    try {
      return link(site, DeepAccess.lookupIn(host), owner);
    } catch (IllegalAccessException e) {
      // The two were neighbours on the client, but the owner belongs to a PerExecutor's loader
      // here.
      return link(site, DeepAccess.lookupIn(owner), owner);
    }
  }

  private MethodHandle link(LambdaSite site, MethodHandles.Lookup lookup, Class<?> owner)
      throws ReflectiveOperationException, LambdaConversionException {
    MethodType type = MethodType.fromMethodDescriptorString(site.descriptor(), loader);
    String name = localName(owner, site.name(), type);
    MethodHandle implementation =
        switch (site.kind()) {
          case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, name, type);
          case MethodHandleInfo.REF_invokeSpecial -> lookup.findSpecial(owner, name, type, owner);
          case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(owner, type);
          default -> lookup.findVirtual(owner, name, type);
        };
    List<Object> arguments = new ArrayList<>();
    arguments.add(MethodType.fromMethodDescriptorString(site.erased().get(0), loader));
    arguments.add(implementation.asFixedArity());
    arguments.add(MethodType.fromMethodDescriptorString(site.instantiated(), loader));
    MethodType factory = MethodType.fromMethodDescriptorString(site.factory(), loader);
    boolean serializable =
        Serializable.class.isAssignableFrom(factory.returnType())
            || site.markers().contains("java/io/Serializable");
    arguments.add(
        LambdaMetafactory.FLAG_MARKERS
            | LambdaMetafactory.FLAG_BRIDGES
            | (serializable ? LambdaMetafactory.FLAG_SERIALIZABLE : 0));
    arguments.add(site.markers().size());
    for (String marker : site.markers()) {
      arguments.add(load(marker));
    }
    arguments.add(site.erased().size() - 1);
    for (String bridge : site.erased().subList(1, site.erased().size())) {
      arguments.add(MethodType.fromMethodDescriptorString(bridge, loader));
    }
    return LambdaMetafactory.altMetafactory(lookup, site.method(), factory, arguments.toArray())
        .getTarget();
  }

  /**
   * The JDK's own lambdas, such as that of {@code Function.andThen}, are numbered anew in each
   * release.
   */
  private static String localName(Class<?> owner, String name, MethodType type) {
    if (!owner.getModule().isNamed() || !name.startsWith("lambda$")) {
      return name;
    }
    String prefix = name.substring(0, name.indexOf('$', "lambda$".length()) + 1);
    List<String> alike =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(
                method ->
                    method.getName().startsWith(prefix)
                        && MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                            .equals(type))
            .map(Method::getName)
            .toList();
    return alike.size() == 1 ? alike.get(0) : name;
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, loader);
  }
}
