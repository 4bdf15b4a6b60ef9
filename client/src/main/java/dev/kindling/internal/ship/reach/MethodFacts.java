package dev.kindling.internal.ship.reach;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.MethodRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * What one method's bytecode does, whoever calls it.
 *
 * @param types every class that it names
 * @param calls each call, and each method that a lambda or method reference stands for
 * @param fields each use of a field
 * @param created the classes that it instantiates, and the interfaces of its lambdas
 * @param strings its constants. In the recipe of a concatenation, the character 1 marks each gap
 */
public record MethodFacts(
    Set<String> types,
    Set<Handle> calls,
    Set<Handle> fields,
    Set<String> created,
    Set<String> strings,
    Flows flows) {

  static MethodFacts of(String owner, MethodNode method) {
    MethodFacts facts =
        new MethodFacts(
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            FlowAnalysis.of(owner, method));
    Remapper types = reporting(facts.types::add);
    types.mapMethodDesc(method.desc);
    facts.types.addAll(method.exceptions);
    method.tryCatchBlocks.stream()
        .map(block -> block.type)
        .filter(Objects::nonNull)
        .forEach(facts.types::add);
    MethodVisitor naming = new MethodRemapper(new MethodNode(), types);
    for (AbstractInsnNode at : method.instructions) {
      at.accept(naming);
      facts.note(at);
    }
    return facts;
  }

  private void note(AbstractInsnNode at) {
    Handle member = memberOf(at);
    if (member != null) {
      note(member);
    } else if (at instanceof TypeInsnNode type && at.getOpcode() == Opcodes.NEW) {
      created.add(type.desc);
    } else if (at instanceof LdcInsnNode constant && constant.cst instanceof String text) {
      strings.add(text);
    } else if (at instanceof InvokeDynamicInsnNode dynamic) {
      if (isLambda(dynamic)) {
        created.add(Type.getReturnType(dynamic.desc).getInternalName());
      } else if (!dynamic.bsm.getOwner().startsWith("java/")) {
        calls.add(dynamic.bsm);
      }
      for (Object argument : dynamic.bsmArgs) {
        if (argument instanceof Handle handle) {
          note(handle);
        } else if (argument instanceof String text && dynamic.name.startsWith("makeConcat")) {
          strings.add(text);
        }
      }
    }
  }

  private void note(Handle member) {
    (isField(member) ? fields : calls).add(member);
  }

  public static boolean isField(Handle member) {
    return member.getTag() <= Opcodes.H_PUTSTATIC;
  }

  public static boolean isLambda(InvokeDynamicInsnNode dynamic) {
    return dynamic.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
  }

  /** The method or field that an instruction uses, or null if it uses none. */
  public static @Nullable Handle memberOf(AbstractInsnNode at) {
    if (at instanceof MethodInsnNode call) {
      int kind =
          switch (call.getOpcode()) {
            case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
            case Opcodes.INVOKESPECIAL -> Opcodes.H_INVOKESPECIAL;
            case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
            default -> Opcodes.H_INVOKEVIRTUAL;
          };
      return new Handle(kind, call.owner, call.name, call.desc, call.itf);
    }
    if (at instanceof FieldInsnNode access) {
      int kind =
          switch (access.getOpcode()) {
            case Opcodes.GETSTATIC -> Opcodes.H_GETSTATIC;
            case Opcodes.PUTSTATIC -> Opcodes.H_PUTSTATIC;
            case Opcodes.GETFIELD -> Opcodes.H_GETFIELD;
            default -> Opcodes.H_PUTFIELD;
          };
      return new Handle(kind, access.owner, access.name, access.desc, false);
    }
    return null;
  }

  /** A remapper that changes nothing, and reports each class that passes through it. */
  public static Remapper reporting(Consumer<String> types) {
    return new Remapper(Opcodes.ASM9) {
      @Override
      public String map(String name) {
        types.accept(name);
        return name;
      }
    };
  }
}
