package dev.kindling.internal.ship;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** One of the user's classes, and how much of it a function needs. */
final class UserClass {
  final ClassNode node = new ClassNode();
  final int release;
  final Set<MethodNode> keptMethods = new HashSet<>();
  final Set<FieldNode> keptFields = new HashSet<>();

  /** Instances may exist on the cluster, so calls may be dispatched to its methods. */
  boolean instantiated;

  /** Reflection may look at it, as a JSON mapper does. */
  boolean reflected;

  /** Its description is in a stream, so its serial version must stay as it is. */
  boolean versioned;

  UserClass(byte[] classFile) {
    release = Mentions.release(classFile);
    Mentions.reader(classFile).accept(node, 0);
  }

  static boolean has(int access, int flag) {
    return (access & flag) != 0;
  }

  boolean isEnum() {
    return has(node.access, Opcodes.ACC_ENUM);
  }

  boolean isInterface() {
    return has(node.access, Opcodes.ACC_INTERFACE);
  }

  boolean hasNativeMethods() {
    return node.methods.stream().anyMatch(method -> has(method.access, Opcodes.ACC_NATIVE));
  }

  /** Enum constants, switch tables and native libraries can only come from the initializer. */
  boolean keepsInitializer() {
    return isEnum() || has(node.access, Opcodes.ACC_SYNTHETIC) || hasNativeMethods();
  }

  Optional<MethodNode> method(String name, String descriptor) {
    return node.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findAny();
  }

  Optional<FieldNode> field(String name) {
    return node.fields.stream().filter(field -> field.name.equals(name)).findAny();
  }

  List<String> parents() {
    return Stream.concat(Stream.ofNullable(node.superName), node.interfaces.stream()).toList();
  }

  String javaName() {
    return node.name.replace('/', '.');
  }
}
