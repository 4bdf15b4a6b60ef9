package dev.kindling.internal.ship;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.io.ByteSource;
import dev.kindling.internal.loader.JavaApis;
import dev.kindling.internal.loader.PatternSwitches;
import dev.kindling.internal.loader.ShippedLoader;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.MethodFacts;
import dev.kindling.internal.ship.reach.ParsedClass;
import dev.kindling.internal.ship.reach.ReachedCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the user's classes anew, as Java 17 class files that hold only the code that a function
 * reaches. Every member stays, with its modifiers and annotations, so reflection sees what it sees
 * here. A method whose code is left out throws, and so does a read of a static field that is.
 */
final class ClassShrinker {
  private static final Handle SWITCH_LINKER =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(PatternSwitches.class),
          "link",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
          false);

  /** Java 21 throws the first when no pattern matches. The second has the same constructor. */
  private static final Map<String, String> BACKPORTS =
      Map.of("java/lang/MatchException", "java/lang/IllegalStateException");

  /**
   * The classes of one loader.
   *
   * @param files the class files, by their names in a jar
   * @param javaApis what code newer than Java 17 uses of the JDK, in the form that {@link JavaApis}
   *     checks
   */
  record Result(SortedMap<String, ByteSource> files, int compiledFor, Set<String> javaApis) {}

  private final ReachedCode code;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final SortedMap<String, ByteSource> files = new TreeMap<>();
  private final Set<String> javaApis = new TreeSet<>();
  private final Set<String> named = new TreeSet<>();

  private ClassShrinker(ReachedCode code, ClassPath classPath, Hierarchy hierarchy) {
    this.code = code;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
  }

  static Result shrink(ReachedCode code, ClassPath classPath, Hierarchy hierarchy) {
    ClassShrinker shrinker = new ClassShrinker(code, classPath, hierarchy);
    code.classes().values().forEach(shrinker::write);
    shrinker.named.stream().filter(shrinker::isAbsent).forEach(shrinker::writePlaceholder);
    int compiledFor =
        code.classes().values().stream()
            .mapToInt(reached -> reached.type().release())
            .max()
            .orElse(17);
    return new Result(
        ImmutableSortedMap.copyOfSorted(shrinker.files),
        compiledFor,
        ImmutableSet.copyOf(shrinker.javaApis));
  }

  private void write(ReachedCode.ReachedClass reached) {
    ClassNode node = reached.type().copy();
    Remapper naming = MethodFacts.reporting(named::add);
    for (FieldNode field : node.fields) {
      naming.mapDesc(field.desc);
      if (!reached.statics().contains(field.name) && !field.name.equals("serialVersionUID")) {
        field.value = null;
      }
    }
    Bridges bridges = new Bridges(node, code.imports(), hierarchy);
    for (MethodNode method : List.copyOf(node.methods)) {
      naming.mapMethodDesc(method.desc);
      named.addAll(method.exceptions);
      if (ParsedClass.has(method.access, Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) {
        continue;
      }
      if (reached.methods().contains(ParsedClass.key(method))) {
        noteUses(reached.type(), method);
        adapt(method);
        bridges.reroute(method);
      } else if (method.name.equals("<clinit>") && reached.initialized()) {
        replaceCode(method, new InsnList(), Opcodes.RETURN);
      } else {
        String member =
            method.name.equals("<clinit>")
                ? "the static initializer of " + reached.type().javaName()
                : "the code of " + reached.type().javaName() + "." + method.name;
        replaceCode(
            method,
            GuardCalls.notShipped(member, reached.withheld().get(ParsedClass.key(method))),
            Opcodes.ATHROW);
      }
    }
    if (code.exports().contains(node.name)) {
      // Reflection takes a nested class's modifiers from elsewhere, and so does not see this.
      node.access |= Opcodes.ACC_PUBLIC;
    }
    add(node.name, node);
  }

  private static void replaceCode(MethodNode method, InsnList code, int last) {
    code.add(new InsnNode(last));
    method.instructions = code;
    method.tryCatchBlocks = new ArrayList<>();
    method.localVariables = null;
    method.visibleLocalVariableAnnotations = null;
    method.invisibleLocalVariableAnnotations = null;
  }

  private void adapt(MethodNode method) {
    for (AbstractInsnNode at : method.instructions.toArray()) {
      Handle member = MethodFacts.memberOf(at);
      if (at instanceof InvokeDynamicInsnNode dynamic
          && dynamic.bsm.getOwner().equals("java/lang/runtime/SwitchBootstraps")) {
        dynamic.bsm = SWITCH_LINKER;
      } else if (member != null && member.getTag() == Opcodes.H_GETSTATIC) {
        guardRead(method, at, member);
      }
    }
    GuardCalls.guardExits(method);
    GuardCalls.guardLoops(method);
  }

  private void guardRead(MethodNode method, AbstractInsnNode read, Handle field) {
    ParsedClass owner = hierarchy.ownerOf(field);
    ReachedCode.ReachedClass reached = owner == null ? null : code.classes().get(owner.name());
    if (reached != null && !reached.statics().contains(field.getName())) {
      String member = "the static field " + reached.type().javaName() + "." + field.getName();
      method.instructions.insertBefore(
          read, GuardCalls.throwNotShipped(member, reached.withheld().get(field.getName())));
    }
  }

  private void noteUses(ParsedClass type, MethodNode method) {
    MethodFacts facts = type.facts(Objects.requireNonNull(type.method(method.name, method.desc)));
    named.addAll(facts.types());
    if (type.release() > 17) {
      for (Handle used : Iterables.concat(facts.calls(), facts.fields())) {
        noteApi(used.getOwner(), " " + used.getName() + " " + used.getDesc());
      }
      type.parents().forEach(parent -> noteApi(parent, ""));
    }
  }

  private void noteApi(String owner, String member) {
    if (!owner.startsWith("[") && !BACKPORTS.containsKey(owner) && classPath.isJdk(owner)) {
      javaApis.add(owner.replace('/', '.') + member);
    }
  }

  private boolean isAbsent(String name) {
    return !code.classes().containsKey(name)
        && !code.imports().contains(name)
        && !code.libraries().classes().contains(name)
        && classPath.owner(name) != ClassPath.Owner.CLUSTER
        && classPath.owner(name) != ClassPath.Owner.NOBODY;
  }

  /**
   * Listing a class's members loads the types in their signatures. Any real use of this one throws.
   */
  private void writePlaceholder(String name) {
    // The verifier wants what a handler catches to be a Throwable.
    boolean caught =
        classPath.owner(name) == ClassPath.Owner.CLIENT
            && Throwable.class.isAssignableFrom(classPath.load(name));
    ClassNode node = new ClassNode();
    node.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER,
        name,
        null,
        caught ? "java/lang/RuntimeException" : "java/lang/Object",
        null);
    MethodNode initializer = new MethodNode(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    replaceCode(
        initializer,
        GuardCalls.notShipped("the class " + ParsedClass.javaName(name), null),
        Opcodes.ATHROW);
    node.methods.add(initializer);
    add(ShippedLoader.PLACEHOLDERS + name, node);
  }

  private void add(String file, ClassNode node) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, BACKPORTS)));
    files.put(file + ".class", ByteSource.wrap(writer.toByteArray()));
  }
}
