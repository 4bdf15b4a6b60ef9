package dev.kindling.internal.ship;

import com.google.protobuf.ByteString;
import dev.kindling.internal.loader.Entry;
import dev.kindling.internal.util.Reflection;
import dev.kindling.internal.vector.Inference;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Serializes a function's values, telling {@link Reach} of every class among them. */
final class ValueStream extends ObjectOutputStream {

  private final ByteString.Output bytes;
  private final Reach reach;
  private final IdentityHashMap<Object, Entry> staticValues = new IdentityHashMap<>();
  private final Set<Class<?>> seen = new HashSet<>();

  /** Class names that Kindling itself writes, which no reflection will look up. */
  private final Set<String> ourNames = new HashSet<>();

  private final List<Shell> shells = new ArrayList<>();

  /**
   * An object that goes without being serializable, and the fields of it that have been written.
   */
  private record Shell(Object object, Set<java.lang.reflect.Field> written) {}

  /** The object at which serialization stopped. */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Object object;

    Refused(Object object) {
      this.object = object;
    }
  }

  private ValueStream(ByteString.Output bytes, Reach reach) throws IOException {
    super(bytes);
    this.bytes = bytes;
    this.reach = reach;
    enableReplaceObject(true);
  }

  /** A stream in which the values of the given static fields are references to those fields. */
  static ValueStream open(Reach reach, List<Statics.Value> statics) throws IOException {
    ValueStream stream = new ValueStream(ByteString.newOutput(), reach);
    statics.stream()
        .filter(field -> field.target() == null && field.value() != null && !isValue(field.value()))
        .forEach(
            field ->
                stream.staticValues.put(
                    field.value(), new Entry.StaticValue(field.owner(), field.field().getName())));
    statics.forEach(field -> stream.ourNames.add(field.owner()));
    return stream;
  }

  static boolean isValue(Object value) {
    return value instanceof String
        || value instanceof Enum
        || com.google.common.primitives.Primitives.isWrapperType(value.getClass());
  }

  static Optional<SerializedLambda> lambdaOf(Object object) {
    if (!object.getClass().isHidden() || !(object instanceof Serializable)) {
      return Optional.empty();
    }
    try {
      var describe = object.getClass().getDeclaredMethod("writeReplace");
      return describe.trySetAccessible()
          ? Optional.of((SerializedLambda) describe.invoke(object))
          : Optional.empty();
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  static List<@Nullable Object> capturedBy(SerializedLambda lambda) {
    return IntStream.range(0, lambda.getCapturedArgCount())
        .mapToObj(lambda::getCapturedArg)
        .toList();
  }

  /**
   * Writes an entry; {@code root} is the user's value in it, and {@code name} says what that is.
   */
  void write(Object entry, String name, @Nullable Object root) throws IOException {
    try {
      writeObject(entry);
      for (int i = 0; i < shells.size(); i++) {
        Shell shell = shells.get(i);
        for (var field = nextField(shell); field != null; field = nextField(shell)) {
          shell.written().add(field);
          writeObject(
              new Entry.Assign(
                  field.getDeclaringClass().getName(),
                  field.getName(),
                  shell.object(),
                  Reflection.get(field, shell.object())));
        }
      }
    } catch (Refused e) {
      throw CapturePath.refusal(name, Objects.requireNonNull(root), e.object, reach);
    } catch (StackOverflowError e) {
      throw new Unshippable(
          name
              + " holds objects that are chained too deep to serialize.\n  Keep them in a list or an array instead.");
    }
  }

  private java.lang.reflect.@Nullable Field nextField(Shell shell) {
    reach.settle();
    return CapturePath.fieldsOf(shell.object(), reach).stream()
        .filter(field -> !shell.written().contains(field))
        .findFirst()
        .orElse(null);
  }

  /** Whether every field that reached code uses of the shells has been written. */
  boolean isComplete() {
    return shells.stream().allMatch(shell -> nextField(shell) == null);
  }

  ByteString finish() throws IOException {
    writeObject(null);
    close();
    return bytes.toByteString();
  }

  @Override
  protected Object replaceObject(Object object) {
    Entry reference = staticValues.get(object);
    if (reference != null) {
      return reference;
    }
    if (object instanceof String text) {
      if (!ourNames.contains(text)) {
        reach.captured(text);
      }
      return object;
    }
    if (object instanceof Entry.Assign assign) {
      ourNames.add(assign.owner());
    } else if (object instanceof Entry.Recompute again) {
      ourNames.add(again.owner());
    }
    if (object instanceof SerializedLambda lambda) {
      reach.lambda(lambda);
      return object;
    }
    Class<?> type = object.getClass();
    if (object instanceof Serializable && seen.contains(type)) {
      return object;
    }
    reach.classPath().see(type);
    String name = Type.getInternalName(type);
    if (type.getEnclosingClass() != null
        && !Modifier.isStatic(type.getModifiers())
        && !type.isHidden()) {
      reach.markEnclosing(Type.getInternalName(type.getEnclosingClass()));
    }
    if (object instanceof Serializable) {
      seen.add(type);
      if (!type.isArray() && !java.lang.reflect.Proxy.isProxyClass(type)) {
        reach.serializedInstance(type);
      }
      return object;
    }
    if (object instanceof Record record && reach.hierarchy().find(name).isPresent()) {
      reach.reflect(name);
      return new Entry.RecordCopy(type, new ArrayList<>(Inference.componentsOf(record).values()));
    }
    if (type.isHidden() || !reach.isEnclosing(name) || hasForeignState(type)) {
      throw new Refused(object);
    }
    reach.instantiate(name);
    shells.add(new Shell(object, new HashSet<>()));
    return new Entry.Shell(type);
  }

  private boolean hasForeignState(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .filter(member -> reach.hierarchy().find(Type.getInternalName(member)).isEmpty())
        .flatMap(member -> Arrays.stream(member.getDeclaredFields()))
        .anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
  }

  /**
   * Every class in the stream comes here: those of objects, and those that are values themselves.
   */
  @Override
  protected void annotateClass(Class<?> type) {
    reach.classPath().see(type);
    String name = Type.getInternalName(type);
    reach.type(name);
    reach.hierarchy().find(name).ifPresent(own -> own.versioned = true);
    if (!type.isPrimitive() && !type.isArray() && !reach.isEnclosing(name)) {
      reach.reflect(name);
    }
  }

  @Override
  protected void annotateProxyClass(Class<?> type) {
    Arrays.stream(type.getInterfaces()).forEach(reach::include);
  }
}
