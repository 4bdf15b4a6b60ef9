package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction0;

/** Builds the server's own description of a function: the function and its encoders. */
final class Packets {
  private static final String ENCODERS = "org.apache.spark.sql.catalyst.encoders.AgnosticEncoders$";
  private static final Map<Character, String> PRIMITIVES =
      Map.of(
          'J',
          "PrimitiveLongEncoder$",
          'I',
          "PrimitiveIntEncoder$",
          'D',
          "PrimitiveDoubleEncoder$");

  private Packets() {}

  static Object of(Job job, Reporter reporter) throws ReflectiveOperationException {
    if (!(job instanceof Job.OfTable step)) {
      // Spark takes an encoder that it cannot use to mean any type; see Arguments.
      return packet(
          ScalarAdapter.of((Job.Call) job, reporter),
          Collections.nCopies(job.input().size(), null),
          fieldEncoders(job.output()).get(0));
    }
    Schema input = RawText.asBinary(job.input());
    Schema output = RawText.returned(job.output());
    // Spark would move an intake out of its loop if the job took the same class.
    Object in = FlatRows.hasIntake(step) ? rowEncoder(input) : inputEncoder(input);
    String shape = FlatRows.shape(output).orElse(null);
    Object beans =
        shape == null
            ? null
            : attempt(
                () ->
                    beanEncoder(FlatRows.Out.class, shape, output.names(), fieldEncoders(output)));
    return beans == null
        ? packet(new PartitionAdapter(step, null, reporter), List.of(in), rowEncoder(output))
        : packet(new PartitionAdapter(step, shape, reporter), List.of(in), beans);
  }

  static Object ofIntake(String step, Schema input) throws ReflectiveOperationException {
    return filter(step, inputEncoder(RawText.asBinary(input)));
  }

  /** A filter that lets every row through. */
  static Object passingAll(String step, Schema input) throws ReflectiveOperationException {
    return filter(step, rowEncoder(input));
  }

  /** A job on rows of one long, which is never run. Its one column has the given name. */
  static Object naming(String column) throws ReflectiveOperationException {
    return packet(
        new Intake("kindling.reports"),
        List.of(rowEncoder(Schema.of(new Field("id", Simple.LONG)))),
        rowEncoder(Schema.of(new Field(column, Simple.LONG))));
  }

  private static Object filter(String step, Object encoder) throws ReflectiveOperationException {
    Object result = fieldEncoders(Schema.parse("passes boolean")).get(0);
    return packet(new Intake(step), List.of(encoder), result);
  }

  private static Object inputEncoder(Schema input) {
    String shape = FlatRows.shape(input).orElse(null);
    Object beans = shape == null ? null : attempt(() -> inputBeans(input, shape));
    return beans != null ? beans : rowEncoder(input);
  }

  private static Object inputBeans(Schema input, String shape) throws ReflectiveOperationException {
    List<Object> fields = fieldEncoders(input);
    for (int i = 0; i < fields.size(); i++) {
      String primitive = PRIMITIVES.get(shape.charAt(i));
      if (primitive != null) {
        fields.set(i, module(ENCODERS + primitive));
      }
    }
    return beanEncoder(FlatRows.In.class, shape, FlatRows.accessors(input), fields);
  }

  /**
   * A bean encoder, or null if this server cannot make or use one. Beans lean on Spark's internals
   * and are only faster, so plain rows then take over.
   */
  private static @Nullable Object attempt(Callable<Object> beans) {
    try {
      Object encoder = beans.call();
      serverClass("org.apache.spark.sql.catalyst.encoders.ExpressionEncoder")
          .getMethod("apply", serverClass("org.apache.spark.sql.catalyst.encoders.AgnosticEncoder"))
          .invoke(null, encoder);
      return encoder;
    } catch (Exception | LinkageError e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.INFO, "Functions get plain rows on this server: " + e);
      return null;
    }
  }

  private static Object packet(Object function, List<?> inputs, Object output)
      throws ReflectiveOperationException {
    return construct(
        "org.apache.spark.sql.connect.common.UdfPacket", function, list(inputs), output);
  }

  private static Object beanEncoder(
      Class<?> base, String shape, List<String> columns, List<Object> encoders)
      throws ReflectiveOperationException {
    List<Object> fields = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      var method = scala.Option.apply(FlatRows.accessor(i));
      fields.add(
          construct(
              ENCODERS + "EncoderField",
              columns.get(i),
              encoders.get(i),
              true,
              org.apache.spark.sql.types.Metadata.empty(),
              method,
              method));
    }
    Object tag =
        scala.reflect.ClassTag$.MODULE$.apply(serverClass(FlatRows.className(base, shape)));
    return construct(ENCODERS + "JavaBeanEncoder", tag, list(fields));
  }

  /** An encoder that uses java.time whatever the session says: java.sql's dates are not exact. */
  private static Object rowEncoder(Schema schema) {
    SQLConf conf = new SQLConf();
    conf.setConfString("spark.sql.datetime.java8API.enabled", "true");
    StructType struct = struct(schema);
    return SQLConf.withExistingConf(
        conf,
        new AbstractFunction0<Object>() {
          @Override
          public Object apply() {
            return RowEncoder.encoderFor(struct);
          }
        });
  }

  private static List<Object> fieldEncoders(Schema schema) throws ReflectiveOperationException {
    Object rowEncoder = rowEncoder(schema);
    List<Object> encoders = new ArrayList<>();
    var fields =
        ((scala.collection.Iterable<?>)
                rowEncoder.getClass().getMethod("fields").invoke(rowEncoder))
            .iterator();
    while (fields.hasNext()) {
      Object field = fields.next();
      encoders.add(field.getClass().getMethod("enc").invoke(field));
    }
    return encoders;
  }

  /** A Scala list, by reflection because 2.12 and 2.13 declare its builders differently. */
  private static Object list(List<?> items) throws ReflectiveOperationException {
    Object list = module("scala.collection.immutable.Nil$");
    for (int i = items.size() - 1; i >= 0; i--) {
      list = construct("scala.collection.immutable.$colon$colon", items.get(i), list);
    }
    return list;
  }

  /** Calls the constructor that takes these arguments, whichever others a server's class has. */
  static Object construct(String name, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    for (Constructor<?> constructor : serverClass(name).getConstructors()) {
      MethodType taken = MethodType.methodType(void.class, constructor.getParameterTypes()).wrap();
      if (taken.parameterCount() == arguments.length
          && IntStream.range(0, arguments.length)
              .allMatch(
                  i -> arguments[i] == null || taken.parameterType(i).isInstance(arguments[i]))) {
        return constructor.newInstance(arguments);
      }
    }
    throw new NoSuchMethodException(
        name + " has no constructor for Kindling's " + arguments.length + " arguments");
  }

  private static Object module(String name) throws ReflectiveOperationException {
    return serverClass(name).getField("MODULE$").get(null);
  }

  private static Class<?> serverClass(String name) throws ClassNotFoundException {
    return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
  }

  private static StructType struct(Schema schema) {
    return DataTypes.createStructType(
        schema.fields().stream()
            .map(field -> DataTypes.createStructField(field.name(), type(field.type()), true))
            .toList());
  }

  private static org.apache.spark.sql.types.DataType type(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return struct(struct.schema());
    }
    if (type instanceof DataType.ArrayOf array) {
      return DataTypes.createArrayType(type(array.element()));
    }
    if (type instanceof DataType.MapOf map) {
      return DataTypes.createMapType(type(map.key()), type(map.value()));
    }
    return type == Simple.TIMESTAMP
        ? DataTypes.TimestampType
        : org.apache.spark.sql.types.DataType.fromDDL(type.toString());
  }
}
