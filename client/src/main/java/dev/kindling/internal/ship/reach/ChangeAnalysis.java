package dev.kindling.internal.ship.reach;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Follows the objects of one method by the variables that they came from, for {@link Changes}. */
final class ChangeAnalysis extends BasicInterpreter {
  /** An object that one of these variables holds, itself or in a collection or an array. */
  private static final class Held extends BasicValue {
    final Set<String> variables;

    Held(Set<String> variables) {
      super(Type.getType(Object.class));
      this.variables = variables;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Held that && variables.equals(that.variables);
    }

    @Override
    public int hashCode() {
      return variables.hashCode();
    }
  }

  private final String owner;
  private final MethodNode method;
  private final Changes changes;
  private final Consumer<String> usedFields;

  private ChangeAnalysis(
      String owner, MethodNode method, Changes changes, Consumer<String> usedFields) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.method = method;
    this.changes = changes;
    this.usedFields = usedFields;
  }

  /**
   * Tells {@code changes} what a method does, and {@code usedFields} of each field that it uses.
   */
  static void run(
      ParsedClass type, MethodNode method, Changes changes, Consumer<String> usedFields) {
    // ASM's analyzer writes an index into the tree, which all threads share.
    synchronized (type) {
      try {
        new Analyzer<>(new ChangeAnalysis(type.name(), method, changes, usedFields))
            .analyze(type.name(), method);
      } catch (AnalyzerException e) {
        throw new Unshippable("the bytecode of " + type.javaName() + " cannot be followed", e);
      }
    }
  }

  private static Set<String> variables(BasicValue value) {
    return value instanceof Held held ? held.variables : Set.of();
  }

  private static BasicValue from(Set<String> variables, BasicValue plain) {
    return plain != null && plain.isReference() ? new Held(variables) : plain;
  }

  @Override
  public BasicValue newValue(Type type) {
    return from(Set.of(), super.newValue(type));
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    int operand = 0;
    int slot = 0;
    if (isInstanceMethod && local > 0) {
      operand++;
      slot++;
    }
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      if (slot < local) {
        operand++;
        slot += parameter.getSize();
      }
    }
    // What a constructor does to its own object is no change to one that travels.
    boolean isNew = method.name.equals("<init>") && local == 0;
    String variable = Changes.operand(owner, method.name, method.desc, operand);
    return from(isNew ? Set.of() : Set.of(variable), newValue(type));
  }

  private String field(AbstractInsnNode at) {
    String field = changes.field(Objects.requireNonNull(MethodFacts.memberOf(at)));
    usedFields.accept(field);
    return field;
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode at) throws AnalyzerException {
    BasicValue result = super.newOperation(at);
    return at.getOpcode() == Opcodes.GETSTATIC ? from(Set.of(field(at)), result) : result;
  }

  @Override
  public BasicValue unaryOperation(AbstractInsnNode at, BasicValue value) throws AnalyzerException {
    BasicValue result = super.unaryOperation(at, value);
    switch (at.getOpcode()) {
      case Opcodes.CHECKCAST -> result = value;
      case Opcodes.PUTSTATIC -> changes.flow(variables(value), field(at));
      case Opcodes.GETFIELD -> {
        boolean ofNewObject = method.name.equals("<init>") && variables(value).isEmpty();
        result = ofNewObject ? result : from(Set.of(field(at)), result);
      }
      default -> {}
    }
    return result;
  }

  @Override
  public BasicValue binaryOperation(AbstractInsnNode at, BasicValue first, BasicValue second)
      throws AnalyzerException {
    BasicValue result = super.binaryOperation(at, first, second);
    if (at.getOpcode() == Opcodes.PUTFIELD) {
      changes.flow(variables(second), field(at));
      changes.assign(variables(first), field(at));
    }
    return at.getOpcode() == Opcodes.AALOAD ? from(variables(first), result) : result;
  }

  @Override
  public BasicValue ternaryOperation(
      AbstractInsnNode at, BasicValue array, BasicValue index, BasicValue element)
      throws AnalyzerException {
    changes.change(variables(array));
    return super.ternaryOperation(at, array, index, element);
  }

  @Override
  public void returnOperation(AbstractInsnNode at, BasicValue value, BasicValue expected) {
    changes.flow(variables(value), Changes.result(method.name, method.desc));
  }

  @Override
  public BasicValue naryOperation(AbstractInsnNode at, List<? extends BasicValue> values)
      throws AnalyzerException {
    BasicValue result = super.naryOperation(at, values);
    List<Set<String>> operands = values.stream().map(ChangeAnalysis::variables).toList();
    if (at instanceof InvokeDynamicInsnNode dynamic && MethodFacts.isLambda(dynamic)) {
      changes.call((Handle) dynamic.bsmArgs[1], operands);
      return result;
    }
    Handle callee = MethodFacts.memberOf(at);
    return callee == null ? result : from(changes.call(callee, operands), result);
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    return first.isReference() && second.isReference()
        ? new Held(Set.copyOf(Sets.union(variables(first), variables(second))))
        : super.merge(first, second);
  }
}
