package dev.kindling.internal.ship;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.protobuf.ByteString;
import dev.kindling.internal.spark.FlatBatch;
import dev.kindling.internal.spark.FlatRows;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.StructVector;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Generates the subclasses of {@link FlatRows} that a job's input and output need. */
public final class RowClasses {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type BATCH = Type.getType(FlatBatch.class);
  private static final Type VECTOR = Type.getType(StructVector.class);

  private static final LoadingCache<String, Transport.Artifact> INPUTS =
      byShape(shape -> new RowClasses(FlatRows.In.class, shape).input(shape));
  private static final LoadingCache<String, Transport.Artifact> OUTPUTS =
      byShape(shape -> new RowClasses(FlatRows.Out.class, shape).output(shape));

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final Type base;
  private final Type self;

  private RowClasses(Class<?> baseClass, String shape) {
    base = Type.getType(baseClass);
    self = Type.getObjectType(FlatRows.className(baseClass, shape).replace('.', '/'));
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER,
        self.getInternalName(),
        null,
        base.getInternalName(),
        null);
  }

  public static Stream<Transport.Artifact> of(Job job) {
    return Stream.concat(
        FlatRows.shape(job.input()).map(INPUTS::getUnchecked).stream(),
        FlatRows.shape(job.output()).map(OUTPUTS::getUnchecked).stream());
  }

  private static LoadingCache<String, Transport.Artifact> byShape(
      Function<String, Transport.Artifact> generate) {
    return CacheBuilder.newBuilder().maximumSize(256).build(CacheLoader.from(generate::apply));
  }

  private Transport.Artifact input(String shape) {
    constructor();
    GeneratorAdapter store =
        method("store", Type.VOID_TYPE, BATCH, Type.getType(Object[].class), Type.INT_TYPE);
    for (int i = 0; i < shape.length(); i++) {
      String name = FlatRows.accessor(i);
      Type type = shape.charAt(i) == 'L' ? OBJECT : Type.getType(shape.substring(i, i + 1));
      writer.visitField(Opcodes.ACC_PRIVATE, name, type.getDescriptor(), null, null);

      // this.c = value; this.present |= 1L << i;
      GeneratorAdapter setter = method(name, Type.VOID_TYPE, type);
      setter.loadThis();
      setter.loadArg(0);
      setter.putField(self, name, type);
      setter.loadThis();
      setter.dup();
      setter.getField(base, "present", Type.LONG_TYPE);
      setter.push(1L << i);
      setter.math(GeneratorAdapter.OR, Type.LONG_TYPE);
      setter.putField(base, "present", Type.LONG_TYPE);
      finish(setter);

      if (type.equals(OBJECT)) {
        // batch.addObject(i, this.c);
        store.loadArg(0);
        store.push(i);
        store.loadThis();
        store.getField(self, name, type);
        store.invokeVirtual(BATCH, signature("addObject", Type.VOID_TYPE, Type.INT_TYPE, OBJECT));
      } else {
        // ((type[]) arrays[i])[row] = this.c;
        store.loadArg(1);
        store.push(i);
        store.arrayLoad(OBJECT);
        store.checkCast(Type.getType("[" + type.getDescriptor()));
        store.loadArg(2);
        store.loadThis();
        store.getField(self, name, type);
        store.arrayStore(type);
      }
    }
    finish(store);
    return artifact();
  }

  private Transport.Artifact output(String shape) {
    constructor(VECTOR, Type.INT_TYPE);
    GeneratorAdapter at = method("at", base, VECTOR, Type.INT_TYPE);
    at.newInstance(self);
    at.dup();
    at.loadArgs();
    at.invokeConstructor(self, signature("<init>", Type.VOID_TYPE, VECTOR, Type.INT_TYPE));
    finish(at);
    for (int i = 0; i < shape.length(); i++) {
      GeneratorAdapter getter = method(FlatRows.accessor(i), OBJECT);
      getter.loadThis();
      getter.push(i);
      getter.invokeVirtual(self, signature("get" + shape.charAt(i), OBJECT, Type.INT_TYPE));
      finish(getter);
    }
    return artifact();
  }

  private void constructor(Type... parameters) {
    GeneratorAdapter constructor = method("<init>", Type.VOID_TYPE, parameters);
    constructor.loadThis();
    constructor.loadArgs();
    constructor.invokeConstructor(base, signature("<init>", Type.VOID_TYPE, parameters));
    finish(constructor);
  }

  private GeneratorAdapter method(String name, Type result, Type... parameters) {
    return new GeneratorAdapter(
        Opcodes.ACC_PUBLIC, signature(name, result, parameters), null, null, writer);
  }

  private static org.objectweb.asm.commons.Method signature(
      String name, Type result, Type... parameters) {
    return new org.objectweb.asm.commons.Method(name, result, parameters);
  }

  private static void finish(GeneratorAdapter method) {
    method.returnValue();
    method.endMethod();
  }

  private Transport.Artifact artifact() {
    return Contents.artifact(
        "classes/" + self.getInternalName() + ".class", ByteString.copyFrom(writer.toByteArray()));
  }
}
