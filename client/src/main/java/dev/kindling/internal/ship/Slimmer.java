package dev.kindling.internal.ship;

import com.google.common.io.ByteSource;
import dev.kindling.internal.loader.Entry;
import dev.kindling.internal.loader.JavaApis;
import dev.kindling.internal.loader.PatternSwitches;
import java.io.ObjectStreamClass;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the user's classes anew with only what a function reaches, as Java 17 class files. Static
 * initializers go, and static fields lose {@code final} so that the client's values can be set.
 */
final class Slimmer {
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

  private final Reach reach;
  private final SortedMap<String, ByteSource> files = new TreeMap<>();
  private final Set<String> javaApis = new TreeSet<>();

  Slimmer(Reach reach) {
    this.reach = reach;
    // Instructions are redirected while every class still has all its members to resolve against.
    reach.classes().forEach(type -> type.keptMethods.forEach(method -> redirect(type, method)));
    reach.classes().forEach(this::write);
    reach.clientTypes().forEach(name -> add(emptyClass(name)));
  }

  SortedMap<String, ByteSource> classFiles() {
    return files;
  }

  int compiledFor() {
    return reach.classes().stream().mapToInt(type -> type.release).max().orElse(17);
  }

  /** What code newer than Java 17 uses of the JDK, in the form that {@link JavaApis} checks. */
  List<String> javaApis() {
    return List.copyOf(javaApis);
  }

  private void redirect(UserClass type, MethodNode method) {
    for (AbstractInsnNode at : method.instructions) {
      if (at instanceof InvokeDynamicInsnNode dynamic
          && dynamic.bsm.getOwner().equals("java/lang/runtime/SwitchBootstraps")) {
        dynamic.bsm = SWITCH_LINKER;
      } else if (at instanceof FieldInsnNode access) {
        reach.hierarchy().lineage(access.owner).stream()
            .filter(owner -> owner.field(access.name).isPresent())
            .findFirst()
            .filter(UserClass::isInterface)
            .ifPresent(owner -> access.owner = owner.node.name + Entry.HOLDER);
      }
    }
    if (type.release > 17 && !method.name.equals("$deserializeLambda$")) {
      Instructions.calls(method)
          .forEach(call -> noteApi(call.getOwner(), " " + call.getName() + " " + call.getDesc()));
      Instructions.fields(method)
          .forEach(access -> noteApi(access.owner, " " + access.name + " " + access.desc));
      type.parents().forEach(parent -> noteApi(parent, ""));
    }
  }

  private void noteApi(String owner, String member) {
    if (!owner.startsWith("[") && !BACKPORTS.containsKey(owner) && reach.classPath().isJdk(owner)) {
      javaApis.add(owner.replace('/', '.') + member);
    }
  }

  private void write(UserClass type) {
    ClassNode node = type.node;
    node.methods.retainAll(type.keptMethods);
    node.fields.removeIf(
        field -> !type.keptFields.contains(field) || field.name.equals("serialVersionUID"));
    for (FieldNode field : node.fields) {
      if (UserClass.has(field.access, Opcodes.ACC_STATIC)
          && !field.name.equals("serialPersistentFields")) {
        field.access &= ~Opcodes.ACC_FINAL;
      }
    }
    if (type.isInterface() && !node.fields.isEmpty()) {
      ClassNode holder = emptyClass(node.name + Entry.HOLDER);
      holder.fields.addAll(node.fields);
      node.fields.clear();
      add(holder);
    }
    if (!type.reflected && node.recordComponents != null) {
      node.recordComponents.removeIf(part -> type.field(part.name).isEmpty());
    }
    // Taking members away would change the version that serialization computes.
    ObjectStreamClass stream =
        type.isEnum() || type.isInterface() || !type.versioned
            ? null
            : ObjectStreamClass.lookup(reach.classPath().load(node.name));
    if (stream != null) {
      node.fields.add(
          new FieldNode(
              Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL,
              "serialVersionUID",
              "J",
              null,
              stream.getSerialVersionUID()));
    }
    add(node);
  }

  private static ClassNode emptyClass(String name) {
    ClassNode node = new ClassNode();
    node.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER, name, null, "java/lang/Object", null);
    return node;
  }

  private void add(ClassNode node) {
    ClassWriter writer = new ClassWriter(0);
    node.accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, BACKPORTS)));
    files.put(node.name + ".class", ByteSource.wrap(writer.toByteArray()));
  }
}
