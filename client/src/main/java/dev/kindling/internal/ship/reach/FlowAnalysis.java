package dev.kindling.internal.ship.reach;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/**
 * Follows the values of one method by their types, to find its {@link Flows}.
 *
 * <p>The JVM's types make this sound. Code outside the user's can get hold of one of the user's
 * objects only where that object is used as a type that is not the user's.
 */
final class FlowAnalysis extends BasicInterpreter {
  private static final Type OBJECT = Type.getType(Object.class);

  /** These take a class only for its name or its place. */
  private static final Pattern NAMES_ONLY =
      Pattern.compile(
          "get(Logger|Log|Resource|ResourceAsStream|ClassLoader|Name|SimpleName|TypeName|PackageName)|desiredAssertionStatus");

  /** These read an array, and keep no hold on it by which it could be written. */
  private static final Pattern READS_ARRAYS =
      Pattern.compile(
          "java/util/Arrays\\.(stream|toString|deepToString|copyOf|copyOfRange|equals|hashCode|binarySearch)"
              + "|java/util/stream/\\w+\\.of|java/lang/String\\.\\w*(<init>|valueOf|join|format)|\\[.*\\.clone|dev/kindling/frame/.*");

  /** These change the collection or counter on which they are called. */
  private static final Pattern CHANGES =
      Pattern.compile(
          "java/util/.*\\.((put|add|set|remove|offer|merge|compute|clear|increment|decrement)\\w*|\\w+And\\w+)");

  private enum Origin {
    UNKNOWN,
    /** The method's own receiver. */
    THIS,
    ARGUMENT,
    /** An array that this method made. */
    FRESH,
    /** A number that comes from a hash code. */
    HASH
  }

  /**
   * A value with its exact static type. The subject is what a Class names, or the static it came
   * from.
   */
  private static final class Value extends BasicValue {
    final Origin origin;
    final @Nullable Object subject;

    Value(Type type, Origin origin, @Nullable Object subject) {
      super(type);
      this.origin = origin;
      this.subject = subject;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value that
          && getType().equals(that.getType())
          && origin == that.origin
          && Objects.equals(subject, that.subject);
    }

    @Override
    public int hashCode() {
      return getType().hashCode();
    }
  }

  private final MethodNode method;
  private final Flows flows = new Flows();

  private FlowAnalysis(MethodNode method) {
    super(Opcodes.ASM9);
    this.method = method;
  }

  static Flows of(String owner, MethodNode method) {
    FlowAnalysis analysis = new FlowAnalysis(method);
    try {
      new Analyzer<>(analysis).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new Unshippable(
          "the bytecode of "
              + ParsedClass.javaName(owner)
              + "."
              + method.name
              + " cannot be followed: "
              + e.getMessage(),
          e);
    }
    return analysis.flows;
  }

  /** Whether a call takes a {@code Class} for no more than its name or its place. */
  private static boolean takesOnlyName(String method) {
    return NAMES_ONLY.matcher(method).matches();
  }

  private static boolean isReference(@Nullable Type type) {
    return type != null && type.getSort() >= Type.ARRAY;
  }

  private static Origin origin(BasicValue value) {
    return value instanceof Value known ? known.origin : Origin.UNKNOWN;
  }

  private static @Nullable Object subject(BasicValue value) {
    return value instanceof Value known ? known.subject : null;
  }

  private static BasicValue with(BasicValue value, Origin origin) {
    return new Value(value.getType(), origin, null);
  }

  @Override
  public BasicValue newValue(Type type) {
    return isReference(type) ? new Value(type, Origin.UNKNOWN, null) : super.newValue(type);
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return with(newValue(type), isInstanceMethod && local == 0 ? Origin.THIS : Origin.ARGUMENT);
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode at) throws AnalyzerException {
    BasicValue value = super.newOperation(at);
    if (at instanceof LdcInsnNode constant
        && constant.cst instanceof Type type
        && type.getSort() != Type.METHOD) {
      return new Value(value.getType(), Origin.UNKNOWN, type);
    }
    return at.getOpcode() == Opcodes.GETSTATIC && isReference(value.getType())
        ? new Value(value.getType(), Origin.UNKNOWN, MethodFacts.memberOf(at))
        : value;
  }

  @Override
  public BasicValue unaryOperation(AbstractInsnNode at, BasicValue value) throws AnalyzerException {
    BasicValue result = super.unaryOperation(at, value);
    switch (at.getOpcode()) {
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY -> {
        return with(result, Origin.FRESH);
      }
      case Opcodes.CHECKCAST -> {
        use(value, result.getType());
        widen(result.getType(), value.getType());
        return origin(value) == Origin.ARGUMENT ? with(result, Origin.ARGUMENT) : result;
      }
      case Opcodes.PUTSTATIC -> {
        Handle field = Objects.requireNonNull(MethodFacts.memberOf(at));
        use(value, Type.getType(field.getDesc()));
        flows.changedStatics().add(field);
        if (origin(value) == Origin.ARGUMENT) {
          flows.storedArguments().add(field);
        }
        return result;
      }
      default -> {
        return result != null && origin(value) == Origin.HASH ? with(result, Origin.HASH) : result;
      }
    }
  }

  @Override
  public BasicValue binaryOperation(AbstractInsnNode at, BasicValue first, BasicValue second)
      throws AnalyzerException {
    if (at.getOpcode() == Opcodes.AALOAD) {
      return newValue(elementOf(first.getType()));
    }
    if (at.getOpcode() == Opcodes.PUTFIELD) {
      Handle field = Objects.requireNonNull(MethodFacts.memberOf(at));
      use(second, Type.getType(field.getDesc()));
      if (origin(first) != Origin.THIS || !method.name.equals("<init>")) {
        flows.writtenFields().add(field);
      }
      if (origin(second) == Origin.HASH) {
        flows.hashFields().add(field.getName());
      }
    }
    BasicValue result = super.binaryOperation(at, first, second);
    boolean arithmetic = at.getOpcode() >= Opcodes.IADD && at.getOpcode() <= Opcodes.LXOR;
    return arithmetic && (origin(first) == Origin.HASH || origin(second) == Origin.HASH)
        ? with(result, Origin.HASH)
        : result;
  }

  @Override
  public BasicValue ternaryOperation(
      AbstractInsnNode at, BasicValue array, BasicValue index, BasicValue element)
      throws AnalyzerException {
    mayBeWritten(array, false);
    if (subject(array) instanceof Handle field) {
      flows.changedStatics().add(field);
    }
    use(element, elementOf(array.getType()));
    return super.ternaryOperation(at, array, index, element);
  }

  @Override
  public void returnOperation(AbstractInsnNode at, BasicValue value, BasicValue expected) {
    use(value, expected.getType());
  }

  @Override
  public BasicValue naryOperation(AbstractInsnNode at, List<? extends BasicValue> values)
      throws AnalyzerException {
    BasicValue result = super.naryOperation(at, values);
    if (at instanceof InvokeDynamicInsnNode dynamic) {
      dynamicCall(dynamic, values);
      return result;
    }
    Handle callee = MethodFacts.memberOf(at);
    return callee == null ? with(result, Origin.FRESH) : call(callee, values, result);
  }

  private BasicValue call(Handle callee, List<? extends BasicValue> values, BasicValue result) {
    String name = callee.getOwner() + "." + callee.getName();
    if (name.equals("java/util/Objects.requireNonNull")
        || name.startsWith("kotlin/jvm/internal/Intrinsics.check")) {
      // Compilers put these everywhere. They keep nothing, and give back what they took.
      return values.isEmpty() || result == null ? result : values.get(0);
    }
    if (callee.getName().equals("getClass") && values.size() == 1) {
      return new Value(result.getType(), Origin.UNKNOWN, values.get(0).getType());
    }
    if (name.matches(
            "java/lang/(Object|Record|Enum)\\.(<init>|wait|notify|notifyAll|clone|ordinal|name)")
        || (takesOnlyName(callee.getName())
            && values.stream().anyMatch(value -> subject(value) instanceof Type))) {
      return result;
    }
    List<Type> declared = new ArrayList<>(List.of(Type.getArgumentTypes(callee.getDesc())));
    if (values.size() > declared.size()) {
      declared.add(0, Type.getObjectType(callee.getOwner()));
    }
    for (int i = 0; i < values.size(); i++) {
      BasicValue value = values.get(i);
      if (READS_ARRAYS.matcher(name).matches()
          || (i == 0 && name.equals("java/lang/System.arraycopy"))) {
        useWithoutWriting(value, declared.get(i));
        // The arrays in it may be handed on.
        mayBeWritten(with(value, Origin.FRESH), true);
      } else {
        use(value, declared.get(i));
        pass(value, callee);
      }
    }
    boolean takesArgument = values.stream().anyMatch(value -> origin(value) == Origin.ARGUMENT);
    if (callee.getTag() != Opcodes.H_INVOKESTATIC
        && subject(values.get(0)) instanceof Handle field
        && CHANGES.matcher(name).matches()) {
      flows.changedStatics().add(field);
      if (takesArgument) {
        flows.storedArguments().add(field);
      }
    }
    if (result == null) {
      return result;
    }
    if (Flows.isHashOfObject(callee)
        || (result.getType().getSort() < Type.ARRAY
            && values.stream().anyMatch(value -> origin(value) == Origin.HASH))) {
      return with(result, Origin.HASH);
    }
    // A box or a copy of an argument is still that argument.
    boolean derived =
        takesArgument
            && values.size() == 1
            && callee.getTag() == Opcodes.H_INVOKESTATIC
            && callee.getName().matches("valueOf|copyOf|checkNotNull");
    return derived ? with(result, Origin.ARGUMENT) : result;
  }

  private void dynamicCall(InvokeDynamicInsnNode dynamic, List<? extends BasicValue> values) {
    if (!MethodFacts.isLambda(dynamic)) {
      // A record's own methods give its components, and not the record, to the JDK.
      if (!dynamic.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")) {
        values.forEach(value -> useWithoutWriting(value, OBJECT));
      }
      for (Object argument : dynamic.bsmArgs) {
        if (argument instanceof Handle getter && MethodFacts.isField(getter)) {
          widen(Type.getType(getter.getDesc()), OBJECT);
        }
      }
      return;
    }
    Handle body = (Handle) dynamic.bsmArgs[1];
    Type[] captured = Type.getArgumentTypes(dynamic.desc);
    for (int i = 0; i < captured.length; i++) {
      use(values.get(i), captured[i]);
    }
    lambda(flows, Type.getReturnType(dynamic.desc), captured, body);
  }

  /**
   * Adds what follows from a lambda: the JDK's class for it stands between the body and its
   * callers.
   */
  static void lambda(Flows flows, Type type, Type[] captured, Handle body) {
    Type result =
        body.getTag() == Opcodes.H_NEWINVOKESPECIAL
            ? Type.getObjectType(body.getOwner())
            : Type.getReturnType(body.getDesc());
    widen(flows, type, OBJECT);
    widen(flows, result, OBJECT);
    if (result.getSort() == Type.ARRAY) {
      flows.writtenArrays().add(result.getDescriptor());
    }
    for (Type value : captured) {
      widen(flows, value, Type.getObjectType(body.getOwner()));
    }
    for (Type parameter : Type.getArgumentTypes(body.getDesc())) {
      if (parameter.getSort() == Type.ARRAY) {
        flows.passedArrays().add(new Flows.PassedArray(parameter.getDescriptor(), body));
      }
    }
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    if (first.equals(second) && second.equals(first)) {
      return first;
    }
    Type type = first.getType();
    if (!isReference(type) || !isReference(second.getType())) {
      if (type == null || !type.equals(second.getType())) {
        return BasicValue.UNINITIALIZED_VALUE;
      }
      return new Value(
          type,
          origin(first) == Origin.HASH || origin(second) == Origin.HASH
              ? Origin.HASH
              : Origin.UNKNOWN,
          null);
    }
    if (type.equals(NULL_TYPE) || second.getType().equals(NULL_TYPE)) {
      return type.equals(NULL_TYPE) ? second : first;
    }
    Type common = type.equals(second.getType()) ? type : OBJECT;
    use(first, common);
    use(second, common);
    return newValue(common);
  }

  private void use(BasicValue value, Type declared) {
    useWithoutWriting(value, declared);
    if (isReference(value.getType()) && !value.getType().equals(declared)) {
      mayBeWritten(value, true);
    }
  }

  private void useWithoutWriting(BasicValue value, Type declared) {
    if (subject(value) instanceof Type named && innermost(named).getSort() == Type.OBJECT) {
      flows.literals().add(innermost(named).getInternalName());
    }
    widen(value.getType(), declared);
  }

  private void widen(@Nullable Type actual, Type declared) {
    if (actual != null) {
      widen(flows, actual, declared);
    }
  }

  private static void widen(Flows flows, Type actual, Type declared) {
    Type from = innermost(actual);
    Type to = innermost(declared);
    if (from.getSort() == Type.OBJECT
        && to.getSort() == Type.OBJECT
        && !from.equals(to)
        && !from.equals(NULL_TYPE)
        && !from.getInternalName().startsWith("java/")) {
      flows.widenings().add(new Flows.Widening(from.getInternalName(), to.getInternalName()));
    }
  }

  /** Notes an array's type and, if the array is given away, the types of the arrays in it. */
  private void mayBeWritten(BasicValue value, boolean givenAway) {
    Type type = origin(value) == Origin.FRESH ? elementOf(value.getType()) : value.getType();
    if (origin(value) == Origin.FRESH && !givenAway) {
      return;
    }
    for (; type.getSort() == Type.ARRAY; type = givenAway ? elementOf(type) : OBJECT) {
      flows.writtenArrays().add(type.getDescriptor());
    }
  }

  private void pass(BasicValue value, Handle callee) {
    Type type = origin(value) == Origin.FRESH ? elementOf(value.getType()) : value.getType();
    for (; type.getSort() == Type.ARRAY; type = elementOf(type)) {
      flows.passedArrays().add(new Flows.PassedArray(type.getDescriptor(), callee));
    }
  }

  private static Type elementOf(Type array) {
    return array.getSort() == Type.ARRAY
        ? Type.getType(array.getDescriptor().substring(1))
        : OBJECT;
  }

  private static Type innermost(Type type) {
    return type.getSort() == Type.ARRAY ? type.getElementType() : type;
  }
}
