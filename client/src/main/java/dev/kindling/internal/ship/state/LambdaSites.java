package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.MethodFacts;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.LambdaSite;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds out which lambda an object is. A serializable one says so itself. Any other is matched with
 * the instructions of the class in which it was written, by its interface and what it captures and,
 * among those that are alike, by the method that its own class calls.
 */
final class LambdaSites {
  private static final String MARK = "$$Lambda";

  private static final ClassValue<AtomicReference<LambdaSite>> KNOWN =
      new ClassValue<>() {
        @Override
        protected AtomicReference<LambdaSite> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private LambdaSites() {}

  static boolean isLambda(Class<?> type) {
    return type.isHidden() && type.getName().contains(MARK);
  }

  /** The fields that hold what a lambda captured, in order. */
  static List<Field> captured(Class<?> type) {
    return DeepAccess.fields(type).stream()
        .filter(field -> field.getName().startsWith("arg$"))
        .sorted(
            Comparator.comparingInt(
                field -> Integer.parseInt(field.getName().substring("arg$".length()))))
        .toList();
  }

  /** The site of a lambda, or null if it cannot be told. */
  static @Nullable LambdaSite of(Object lambda, ClassPath classPath) {
    AtomicReference<LambdaSite> known = KNOWN.get(lambda.getClass());
    if (known.get() == null) {
      known.set(find(lambda, classPath));
    }
    return known.get();
  }

  private static @Nullable LambdaSite find(Object lambda, ClassPath classPath) {
    Class<?> type = lambda.getClass();
    String host = type.getName().substring(0, type.getName().indexOf(MARK)).replace('.', '/');
    String factory =
        Type.getMethodDescriptor(
            Type.getType(type.getInterfaces()[0]),
            captured(type).stream()
                .map(field -> Type.getType(field.getType()))
                .toArray(Type[]::new));
    SerializedLambda own = describe(lambda);
    if (own != null) {
      Handle body =
          new Handle(
              own.getImplMethodKind(),
              own.getImplClass(),
              own.getImplMethodName(),
              own.getImplMethodSignature(),
              false);
      return site(
          type,
          host,
          factory,
          own.getFunctionalInterfaceMethodName(),
          own.getFunctionalInterfaceMethodSignature(),
          body,
          own.getInstantiatedMethodType());
    }
    if (classPath.owner(host) == ClassPath.Owner.NOBODY) {
      return null;
    }
    Set<LambdaSite> alike = new LinkedHashSet<>();
    for (MethodNode method : classPath.parse(host).node().methods) {
      for (AbstractInsnNode at : method.instructions) {
        if (at instanceof InvokeDynamicInsnNode dynamic
            && MethodFacts.isLambda(dynamic)
            && dynamic.desc.equals(factory)) {
          Object[] given = dynamic.bsmArgs;
          alike.add(
              site(
                  type,
                  host,
                  factory,
                  dynamic.name,
                  given[0].toString(),
                  (Handle) given[1],
                  given[2].toString()));
        }
      }
    }
    return alike.size() == 1 ? alike.iterator().next() : choose(alike, namesIn(type));
  }

  private static LambdaSite site(
      Class<?> type,
      String host,
      String factory,
      String method,
      String erased,
      Handle body,
      String instantiated) {
    Stream<String> bridges =
        Arrays.stream(type.getDeclaredMethods())
            .filter(declared -> declared.getName().equals(method))
            .map(Type::getMethodDescriptor)
            .sorted();
    return new LambdaSite(
        host,
        factory,
        method,
        Stream.concat(Stream.of(erased), bridges).distinct().toList(),
        instantiated,
        body.getTag(),
        body.getOwner(),
        body.getName(),
        body.getDesc(),
        Arrays.stream(type.getInterfaces()).skip(1).map(Type::getInternalName).toList());
  }

  private static @Nullable SerializedLambda describe(Object lambda) {
    if (!(lambda instanceof Serializable)) {
      return null;
    }
    try {
      Method describe = lambda.getClass().getDeclaredMethod("writeReplace");
      return (SerializedLambda)
          (describe.trySetAccessible()
              ? describe.invoke(lambda)
              : DeepAccess.call(describe, lambda));
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /**
   * Of two references to one method, the right one is that whose casts the class has, and no fewer.
   */
  private static @Nullable LambdaSite choose(Set<LambdaSite> alike, Set<String> names) {
    LambdaSite best = null;
    for (LambdaSite site : alike) {
      boolean callsIt = names.contains(site.owner() + "." + site.name() + site.descriptor());
      if (callsIt
          && names.containsAll(casts(site))
          && (best == null || casts(site).size() > casts(best).size())) {
        best = site;
      }
    }
    return best;
  }

  private static Set<String> casts(LambdaSite site) {
    Type[] erased = Type.getArgumentTypes(site.erased().get(0));
    Type[] exact = Type.getArgumentTypes(site.instantiated());
    return IntStream.range(0, exact.length)
        .filter(i -> !exact[i].equals(erased[i]))
        .mapToObj(i -> exact[i].getInternalName())
        .collect(Collectors.toSet());
  }

  /**
   * The classes and methods that a class names. A lambda's class has no file, only its constant
   * pool.
   */
  private static Set<String> namesIn(Class<?> type) {
    Object pool = Objects.requireNonNull(DeepAccess.callOn(type, Class.class, "getConstantPool"));
    Set<String> names = new HashSet<>();
    int size =
        (Integer) Objects.requireNonNull(DeepAccess.callOn(pool, pool.getClass(), "getSize"));
    for (int i = 1; i < size; i++) {
      String tag = String.valueOf(DeepAccess.callOn(pool, pool.getClass(), "getTagAt", i));
      if (tag.equals("UTF8")) {
        names.add(String.valueOf(DeepAccess.callOn(pool, pool.getClass(), "getUTF8At", i)));
      } else if (tag.endsWith("METHODREF")
          && DeepAccess.callOn(pool, pool.getClass(), "getMemberRefInfoAt", i)
              instanceof String[] member) {
        names.add(member[0] + "." + member[1] + member[2]);
      }
    }
    return names;
  }
}
