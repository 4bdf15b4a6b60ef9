package dev.kindling.internal.ship;

import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.MethodFacts;
import dev.kindling.internal.ship.reach.ParsedClass;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lets one class use the members of a {@code PerExecutor}'s classes that are not public. Those lie
 * in another loader on the cluster, so each such use is linked by {@link Guards#link}.
 */
final class Bridges {
  private static final Handle LINKER =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(Guards.class),
          "link",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;ILjava/lang/String;Ljava/lang/String;Ljava/lang/String;)Ljava/lang/invoke/CallSite;",
          false);

  private final ClassNode host;
  private final Set<String> imports;
  private final Hierarchy hierarchy;

  Bridges(ClassNode host, Set<String> imports, Hierarchy hierarchy) {
    this.host = host;
    this.imports = imports;
    this.hierarchy = hierarchy;
  }

  void reroute(MethodNode method) {
    if (imports.isEmpty()) {
      return;
    }
    for (AbstractInsnNode at : method.instructions.toArray()) {
      Handle member = MethodFacts.memberOf(at);
      if (member != null && isHidden(member)) {
        method.instructions.insertBefore(at, instead(member));
        method.instructions.remove(at);
      } else if (at instanceof InvokeDynamicInsnNode dynamic
          && MethodFacts.isLambda(dynamic)
          && isHidden((Handle) dynamic.bsmArgs[1])) {
        dynamic.bsmArgs[1] =
            addForwarder((Handle) dynamic.bsmArgs[1], Type.getArgumentTypes(dynamic.desc));
      }
    }
  }

  private boolean isHidden(Handle member) {
    if (!imports.contains(member.getOwner())) {
      return false;
    }
    if (MethodFacts.isField(member)) {
      ParsedClass owner = hierarchy.ownerOf(member);
      return owner != null
          && !ParsedClass.has(
              Objects.requireNonNull(owner.field(member.getName())).access, Opcodes.ACC_PUBLIC);
    }
    return hierarchy.resolve(member.getOwner(), member.getName(), member.getDesc()).stream()
        .anyMatch(target -> !ParsedClass.has(target.method().access, Opcodes.ACC_PUBLIC));
  }

  private static InsnList instead(Handle member) {
    InsnList code = new InsnList();
    if (!member.getName().equals("<init>")) {
      code.add(link(member));
      return code;
    }
    code.add(
        link(
            new Handle(
                Opcodes.H_NEWINVOKESPECIAL,
                member.getOwner(),
                member.getName(),
                member.getDesc(),
                false)));
    // The new object takes the place of the two uninitialized ones that NEW and DUP left.
    for (int opcode : new int[] {Opcodes.DUP_X2, Opcodes.POP, Opcodes.POP2}) {
      code.add(new InsnNode(opcode));
    }
    return code;
  }

  /** A method reference needs a method that its class may call. */
  private Handle addForwarder(Handle member, Type[] captured) {
    InvokeDynamicInsnNode call = link(member);
    Type[] parameters = Type.getArgumentTypes(call.desc);
    // The JDK wants a static method to take exactly the types that were captured.
    System.arraycopy(captured, 0, parameters, 0, captured.length);
    call.desc = Type.getMethodDescriptor(Type.getReturnType(call.desc), parameters);
    MethodNode method =
        new MethodNode(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            "kindling$bridge$" + host.methods.size(),
            call.desc,
            null,
            null);
    GeneratorAdapter code = new GeneratorAdapter(method, method.access, method.name, method.desc);
    code.loadArgs();
    method.instructions.add(call);
    code.returnValue();
    host.methods.add(method);
    return new Handle(
        Opcodes.H_INVOKESTATIC,
        host.name,
        method.name,
        method.desc,
        ParsedClass.has(host.access, Opcodes.ACC_INTERFACE));
  }

  private static InvokeDynamicInsnNode link(Handle member) {
    String owner = "L" + member.getOwner() + ";";
    String descriptor = member.getDesc();
    String type =
        switch (member.getTag()) {
          case Opcodes.H_GETFIELD -> "(" + owner + ")" + descriptor;
          case Opcodes.H_GETSTATIC -> "()" + descriptor;
          case Opcodes.H_PUTFIELD -> "(" + owner + descriptor + ")V";
          case Opcodes.H_PUTSTATIC -> "(" + descriptor + ")V";
          case Opcodes.H_INVOKESTATIC -> descriptor;
          case Opcodes.H_NEWINVOKESPECIAL ->
              descriptor.substring(0, descriptor.length() - 1) + owner;
          default -> "(" + owner + descriptor.substring(1);
        };
    return new InvokeDynamicInsnNode(
        "use", type, LINKER, member.getTag(), member.getOwner(), member.getName(), descriptor);
  }
}
