package dev.kindling.internal.ship.reach;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** The user's classes, and how their members resolve. */
public final class Hierarchy {
  private static final ClassValue<Set<String>> OVERRIDABLE =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> keys = new HashSet<>();
          for (Method method : type.getDeclaredMethods()) {
            if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0) {
              keys.add(method.getName() + Type.getMethodDescriptor(method));
            }
          }
          Stream.concat(
                  Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
              .forEach(parent -> keys.addAll(get(parent)));
          return keys;
        }
      };

  /** A method, and the class that declares it. */
  public record Member(ParsedClass owner, MethodNode method) {
    /** Its name for messages. */
    public String label() {
      return owner.javaName()
          + "."
          + method.name.replaceFirst("^lambda\\$(.*?)\\$.*", "$1's lambda");
    }
  }

  private final ClassPath classPath;
  private final Map<String, List<ParsedClass>> lineages = new HashMap<>();

  public Hierarchy(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** The class, if it is the user's. */
  public @Nullable ParsedClass find(String name) {
    return name.startsWith("[") || classPath.owner(name) != ClassPath.Owner.USER
        ? null
        : classPath.parse(name);
  }

  /**
   * A class and those of its supertypes that are the user's: superclasses first, then interfaces.
   */
  public List<ParsedClass> lineage(String name) {
    List<ParsedClass> known = lineages.get(name);
    if (known != null) {
      return known;
    }
    Set<ParsedClass> lineage = new LinkedHashSet<>();
    for (ParsedClass type = find(name); type != null; type = find(type.node().superName)) {
      lineage.add(type);
    }
    for (ParsedClass type : List.copyOf(lineage)) {
      type.node().interfaces.forEach(parent -> lineage.addAll(lineage(parent)));
    }
    known = List.copyOf(lineage);
    // A class that is unknown now may be found through a loader that is met later.
    if (!known.isEmpty()) {
      lineages.put(name, known);
    }
    return known;
  }

  /** The nearest declaration of a method in a class or, failing that, all those in interfaces. */
  public List<Member> resolve(String owner, String name, String descriptor) {
    List<Member> declared = new ArrayList<>();
    for (ParsedClass type : lineage(owner)) {
      MethodNode method = type.method(name, descriptor);
      if (method != null) {
        declared.add(new Member(type, method));
        if (!type.isInterface()) {
          break;
        }
      }
    }
    return declared;
  }

  /** The user's class that declares a field, or null if none does. */
  public @Nullable ParsedClass ownerOf(Handle field) {
    for (ParsedClass type : lineage(field.getOwner())) {
      if (type.field(field.getName()) != null) {
        return type;
      }
    }
    return null;
  }

  /** The supertypes of a class that are not the user's. */
  List<String> foreignParents(String name) {
    return lineage(name).stream()
        .flatMap(type -> type.parents().stream())
        .filter(parent -> find(parent) == null)
        .distinct()
        .toList();
  }

  /** Which methods of a class, by their keys, override those of a type that is not the user's. */
  Predicate<String> overriding(String foreign) {
    try {
      return OVERRIDABLE.get(classPath.load(foreign))::contains;
    } catch (LinkageError e) {
      // A library's optional dependency is missing, so its methods cannot be listed.
      return key -> !key.startsWith("<");
    }
  }
}
