package dev.kindling.internal.ship;

import dev.kindling.internal.loader.Guards;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Puts calls of {@link Guards} into the user's code. None changes a stack frame. */
final class GuardCalls {
  private static final String GUARDS = Type.getInternalName(Guards.class);

  private GuardCalls() {}

  /** Leaves on the stack the error for something that stayed here. */
  static InsnList notShipped(String member, @Nullable String reason) {
    return call("notShipped", member, reason, "Ljava/lang/Error;");
  }

  /** Throws that error, though the verifier takes the code after it to be reached. */
  static InsnList throwNotShipped(String member, @Nullable String reason) {
    return call("failNotShipped", member, reason, "V");
  }

  private static InsnList call(
      String guard, String member, @Nullable String reason, String result) {
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(member));
    code.add(new LdcInsnNode(Objects.requireNonNullElse(reason, "")));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            GUARDS,
            guard,
            "(Ljava/lang/String;Ljava/lang/String;)" + result));
    return code;
  }

  /** Turns what would end the executor's JVM into an error of the function. */
  static void guardExits(MethodNode method) {
    for (AbstractInsnNode at : method.instructions.toArray()) {
      if (at instanceof MethodInsnNode call
          && call.name.matches("exit|halt")
          && call.owner.matches("java/lang/(System|Runtime)")) {
        String descriptor =
            call.getOpcode() == Opcodes.INVOKESTATIC ? "(I)V" : "(Ljava/lang/Runtime;I)V";
        method.instructions.set(
            call, new MethodInsnNode(Opcodes.INVOKESTATIC, GUARDS, "exit", descriptor));
      }
    }
  }

  /**
   * Lets a cancelled task leave its loops. An innermost loop that counts an int and has a way out
   * is left alone: it soon ends, and a call in it would keep the JVM from vectorizing it.
   */
  static void guardLoops(MethodNode method) {
    AbstractInsnNode[] code = method.instructions.toArray();
    List<JumpInsnNode> guarded = new ArrayList<>();
    int lastLoopEnd = -1;
    for (int end = 0; end < code.length; end++) {
      int start =
          code[end] instanceof JumpInsnNode jump ? method.instructions.indexOf(jump.label) : end;
      if (start < end) {
        if (lastLoopEnd > start || !isCounted(code, start, end, method.instructions)) {
          guarded.add((JumpInsnNode) code[end]);
        }
        lastLoopEnd = end;
      }
    }
    for (JumpInsnNode jump : guarded) {
      method.instructions.insertBefore(
          jump, new MethodInsnNode(Opcodes.INVOKESTATIC, GUARDS, "checkCancelled", "()V"));
    }
  }

  /** Whether a loop ends by stepping a variable that its first test compares. */
  private static boolean isCounted(AbstractInsnNode[] code, int start, int end, InsnList all) {
    int last = end - 1;
    while (last > start && code[last].getOpcode() < 0) {
      last--;
    }
    if (!(code[last] instanceof IincInsnNode step)) {
      return false;
    }
    boolean tested = false;
    for (int i = start; i < last; i++) {
      tested |= code[i] instanceof VarInsnNode load && load.var == step.var;
      if (code[i] instanceof JumpInsnNode exit) {
        return tested && all.indexOf(exit.label) > end;
      }
    }
    return false;
  }
}
