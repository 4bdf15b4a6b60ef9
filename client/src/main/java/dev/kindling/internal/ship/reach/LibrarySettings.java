package dev.kindling.internal.ship.reach;

import dev.kindling.internal.state.DeepAccess;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the static fields of libraries that the program has set. A library initializes itself on
 * the cluster, so of its static fields only these travel: those that the user's code assigns or
 * reads, and those into which a method that it calls puts an argument.
 */
public final class LibrarySettings {
  private static final Set<Class<?>> REFILLABLE =
      Set.of(
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          ConcurrentHashMap.class,
          Properties.class,
          ArrayList.class,
          CopyOnWriteArrayList.class,
          HashSet.class,
          LinkedHashSet.class,
          TreeSet.class);

  private final ClassPath classPath;
  private final Set<String> libraryClasses;
  private final SortedMap<String, Field> found = new TreeMap<>();

  private LibrarySettings(ClassPath classPath, Set<String> libraryClasses) {
    this.classPath = classPath;
    this.libraryClasses = libraryClasses;
  }

  /** Looks through the classes that travel, and those that are calling Kindling now. */
  public static List<Field> find(
      ClassPath classPath,
      Hierarchy hierarchy,
      List<ReachedCode> units,
      Set<String> libraryClasses) {
    if (libraryClasses.isEmpty()) {
      return List.of();
    }
    Set<String> programs = new LinkedHashSet<>();
    units.forEach(unit -> programs.addAll(unit.classes().keySet()));
    StackWalker.getInstance()
        .forEach(frame -> programs.add(frame.getClassName().replace('.', '/')));
    Set<Handle> used = new HashSet<>();
    for (String name : programs) {
      ParsedClass type = hierarchy.find(name);
      for (MethodNode method : type == null ? List.<MethodNode>of() : type.node().methods) {
        for (AbstractInsnNode at : method.instructions) {
          Handle member = MethodFacts.memberOf(at);
          if (member != null && libraryClasses.contains(member.getOwner())) {
            used.add(member);
          }
        }
      }
    }
    LibrarySettings settings = new LibrarySettings(classPath, libraryClasses);
    used.forEach(settings::follow);
    return List.copyOf(settings.found.values());
  }

  private void follow(Handle member) {
    if (member.getTag() == Opcodes.H_GETSTATIC || member.getTag() == Opcodes.H_PUTSTATIC) {
      add(member, true);
    } else if (!MethodFacts.isField(member)
        && !member.getDesc().startsWith("()")
        && !member.getName().equals("<init>")) {
      ParsedClass type = classPath.parse(member.getOwner());
      MethodNode method = type.method(member.getName(), member.getDesc());
      if (method != null) {
        // A method that returns something and fills a collection is filling a cache.
        type.facts(method)
            .flows()
            .storedArguments()
            .forEach(field -> add(field, member.getDesc().endsWith(")V")));
      }
    }
  }

  private void add(Handle member, boolean mayRefill) {
    String owner = member.getOwner();
    if (!libraryClasses.contains(owner) || classPath.isShippedWhole(classPath.root(owner))) {
      return;
    }
    FieldNode declared = classPath.parse(owner).field(member.getName());
    boolean fixed = declared != null && ParsedClass.has(declared.access, Opcodes.ACC_FINAL);
    if (declared == null || (fixed && !(mayRefill && declared.desc.startsWith("Ljava/util/")))) {
      return;
    }
    Class<?> type = classPath.load(owner);
    // A class that has not been used yet has not been set up either.
    if (DeepAccess.isInitialized(type)) {
      Field field = DeepAccess.field(type, member.getName());
      Object value = DeepAccess.get(field, null);
      if (!fixed || (value != null && REFILLABLE.contains(value.getClass()))) {
        found.put(owner + "." + field.getName(), field);
      }
    }
  }
}
