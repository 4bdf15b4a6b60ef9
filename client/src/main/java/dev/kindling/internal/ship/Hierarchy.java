package dev.kindling.internal.ship;

import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** The user's classes, parsed once each, and how their members resolve. */
final class Hierarchy {
  record Member(UserClass owner, MethodNode method) {}

  private final ClassPath classPath;
  private final Map<String, UserClass> parsed = new HashMap<>();

  Hierarchy(ClassPath classPath) {
    this.classPath = classPath;
  }

  Optional<UserClass> find(String name) {
    return name.startsWith("[") || classPath.owner(name) != ClassPath.Owner.USER
        ? Optional.empty()
        : Optional.of(parsed.computeIfAbsent(name, key -> new UserClass(classPath.bytes(key))));
  }

  /**
   * A class and those of its supertypes that are the user's: superclasses first, then interfaces.
   */
  List<UserClass> lineage(String name) {
    Set<UserClass> lineage = new LinkedHashSet<>();
    for (var type = find(name); type.isPresent(); type = find(type.get().node.superName)) {
      lineage.add(type.get());
    }
    List.copyOf(lineage)
        .forEach(type -> type.node.interfaces.forEach(parent -> lineage.addAll(lineage(parent))));
    return List.copyOf(lineage);
  }

  /** The nearest declaration of a method in a class or, failing that, all those in interfaces. */
  List<Member> resolve(String owner, String name, String descriptor) {
    List<Member> declared =
        lineage(owner).stream()
            .flatMap(
                type ->
                    type.method(name, descriptor).stream().map(method -> new Member(type, method)))
            .toList();
    return declared.isEmpty() || declared.get(0).owner().isInterface()
        ? declared
        : declared.subList(0, 1);
  }

  /** Name and descriptor of each method that code outside the user's could call on a class. */
  Predicate<MethodNode> callableFromOutside(UserClass type) {
    Set<String> signatures = new HashSet<>();
    try {
      for (UserClass member : lineage(type.node.name)) {
        member.parents().stream()
            .filter(parent -> find(parent).isEmpty())
            .forEach(parent -> addMethods(classPath.load(parent), signatures));
      }
    } catch (LinkageError e) {
      // A library's optional dependency is missing, so its methods cannot be listed.
      return method -> true;
    }
    return method -> signatures.contains(method.name + method.desc);
  }

  private static void addMethods(@Nullable Class<?> type, Set<String> signatures) {
    if (type != null) {
      Arrays.stream(type.getDeclaredMethods())
          .forEach(method -> signatures.add(method.getName() + Type.getMethodDescriptor(method)));
      addMethods(type.getSuperclass(), signatures);
      Arrays.stream(type.getInterfaces()).forEach(parent -> addMethods(parent, signatures));
    }
  }

  /** Whether a method, or one of the user's that it calls, uses Kindling's client. */
  boolean usesClient(MethodNode start) {
    Iterable<MethodNode> called =
        com.google.common.graph.Traverser.<MethodNode>forGraph(
                method ->
                    Instructions.calls(method).stream()
                        .flatMap(
                            call ->
                                resolve(call.getOwner(), call.getName(), call.getDesc()).stream())
                        .map(Member::method)
                        .toList())
            .breadthFirst(start);
    return Streams.stream(called).anyMatch(method -> clientCall(method).isPresent());
  }

  Optional<Handle> clientCall(MethodNode method) {
    return Instructions.calls(method).stream()
        .filter(
            call ->
                call.getOwner().startsWith("dev/kindling/")
                    && classPath.owner(call.getOwner()) == ClassPath.Owner.CLIENT)
        .findFirst();
  }
}
