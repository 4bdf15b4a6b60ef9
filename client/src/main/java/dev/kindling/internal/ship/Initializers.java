package dev.kindling.internal.ship;

import dev.kindling.internal.loader.Entry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Cuts the expression that initializes one static field out of its class's initializer. */
final class Initializers {
  private Initializers() {}

  /**
   * Adds a method that gives the field's value, if its expression has no branch and cannot give
   * another value on another machine: it calls none of the user's methods, and asks System nothing.
   */
  static Optional<MethodNode> extract(UserClass type, String field, Hierarchy hierarchy) {
    MethodNode whole = type.method("<clinit>", "()V").orElse(null);
    List<FieldInsnNode> stores =
        whole == null
            ? List.of()
            : Instructions.fields(whole)
                .filter(
                    at ->
                        at.getOpcode() == Opcodes.PUTSTATIC
                            && at.owner.equals(type.node.name)
                            && at.name.equals(field))
                .toList();
    if (whole == null || stores.size() != 1) {
      return Optional.empty();
    }
    org.objectweb.asm.tree.analysis.Frame<BasicValue>[] frames;
    try {
      frames = new Analyzer<>(new BasicInterpreter()).analyze(type.node.name, whole);
    } catch (AnalyzerException e) {
      return Optional.empty();
    }
    MethodNode method =
        new MethodNode(
            Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            Entry.INITIALIZER + field,
            "()Ljava/lang/Object;",
            null,
            null);
    method.maxStack = whole.maxStack;
    method.instructions.add(new InsnNode(Opcodes.ARETURN));
    for (int i = whole.instructions.indexOf(stores.get(0)); frames[i].getStackSize() > 0; i--) {
      AbstractInsnNode at = whole.instructions.get(i - 1);
      if (!isRepeatable(at, hierarchy)) {
        return Optional.empty();
      }
      if (at.getOpcode() >= 0) {
        method.instructions.insert(at.clone(Map.of()));
      }
    }
    type.node.methods.add(method);
    return Optional.of(method);
  }

  private static boolean isRepeatable(AbstractInsnNode at, Hierarchy hierarchy) {
    if (at instanceof MethodInsnNode call) {
      return hierarchy.find(call.owner).isEmpty()
          && (!call.owner.equals("java/lang/System") || call.name.equals("getLogger"))
          && !call.name.matches("systemDefault|getDefault|defaultCharset");
    }
    return !(at instanceof FrameNode || at instanceof JumpInsnNode || at instanceof VarInsnNode);
  }
}
