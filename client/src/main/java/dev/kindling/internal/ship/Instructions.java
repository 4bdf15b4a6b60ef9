package dev.kindling.internal.ship;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads out of bytecode what it calls, loads and names. */
final class Instructions {
  private static final Pattern HARMLESS =
      Pattern.compile(
          "get(Logger|Log|Resource|ResourceAsStream|ClassLoader|Name|SimpleName)|desiredAssertionStatus");

  private Instructions() {}

  static Stream<AbstractInsnNode> of(MethodNode method) {
    return Arrays.stream(method.instructions.toArray());
  }

  /** Each call, and each method that a lambda or method reference stands for. */
  static List<Handle> calls(MethodNode method) {
    List<Handle> calls = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call) {
        int kind =
            switch (call.getOpcode()) {
              case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
              case Opcodes.INVOKESPECIAL -> Opcodes.H_INVOKESPECIAL;
              default -> Opcodes.H_INVOKEVIRTUAL;
            };
        calls.add(new Handle(kind, call.owner, call.name, call.desc, call.itf));
      } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
        calls.add(dynamic.bsm);
        Arrays.stream(dynamic.bsmArgs)
            .filter(Handle.class::isInstance)
            .forEach(handle -> calls.add((Handle) handle));
      }
    }
    return calls;
  }

  static Stream<FieldInsnNode> fields(MethodNode method) {
    return of(method).filter(FieldInsnNode.class::isInstance).map(FieldInsnNode.class::cast);
  }

  /** String constants. In the recipe of a concatenation, the character 1 marks each gap. */
  static Stream<String> strings(MethodNode method) {
    return of(method)
        .flatMap(
            at ->
                at instanceof LdcInsnNode constant
                    ? Stream.of(constant.cst)
                    : at instanceof InvokeDynamicInsnNode dynamic
                            && dynamic.name.startsWith("makeConcat")
                        ? Arrays.stream(dynamic.bsmArgs)
                        : Stream.empty())
        .filter(String.class::isInstance)
        .map(String.class::cast);
  }

  /**
   * The classes of {@code X.class}, but for those that only name a logger or a resource's place.
   */
  static Stream<String> classLiterals(MethodNode method) {
    return of(method)
        .flatMap(
            at -> {
              if (!(at instanceof LdcInsnNode constant
                  && constant.cst instanceof Type type
                  && type.getSort() >= Type.ARRAY
                  && type.getSort() != Type.METHOD)) {
                return Stream.empty();
              }
              AbstractInsnNode use = at.getNext();
              while (use != null
                  && !(use instanceof MethodInsnNode)
                  && use.getOpcode() != Opcodes.MONITORENTER) {
                use = use.getNext();
              }
              boolean harmless =
                  use != null
                      && (!(use instanceof MethodInsnNode call)
                          || HARMLESS.matcher(call.name).matches());
              Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
              return harmless || element.getSort() != Type.OBJECT
                  ? Stream.empty()
                  : Stream.of(element.getInternalName());
            });
  }

  /** A remapper that changes nothing, and reports each type that passes through it. */
  static Remapper reporting(Consumer<String> types) {
    return new Remapper(Opcodes.ASM9) {
      @Override
      public String map(String name) {
        types.accept(name);
        return name;
      }
    };
  }
}
