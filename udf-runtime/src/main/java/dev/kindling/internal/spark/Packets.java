package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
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

  static Object of(Job job) throws ReflectiveOperationException {
    if (job instanceof Job.OfTable step) {
      // Spark would move an intake out of its loop if the job took the same class.
      Object input = FlatRows.hasIntake(step) ? rowEncoder(job.input()) : inputEncoder(job.input());
      return packet(new PartitionAdapter(step), List.of(input), outputEncoder(job.output()));
    }
    return packet(
        ScalarAdapter.of((Job.Call) job),
        fieldEncoders(job.input()),
        fieldEncoders(job.output()).get(0));
  }

  static Object ofIntake(String step, Schema input) throws ReflectiveOperationException {
    return packet(
        new Intake(step),
        List.of(inputEncoder(input)),
        module(ENCODERS + "PrimitiveBooleanEncoder$"));
  }

  private static Object outputEncoder(Schema output) throws ReflectiveOperationException {
    String shape = FlatRows.shape(output).orElse(null);
    return shape == null
        ? rowEncoder(output)
        : beanEncoder(FlatRows.Out.class, shape, output.names(), fieldEncoders(output));
  }

  private static Object inputEncoder(Schema input) throws ReflectiveOperationException {
    String shape = FlatRows.shape(input).orElse(null);
    if (shape == null) {
      return rowEncoder(input);
    }
    List<Object> fields = fieldEncoders(input);
    for (int i = 0; i < fields.size(); i++) {
      String primitive = PRIMITIVES.get(shape.charAt(i));
      if (primitive != null) {
        fields.set(i, module(ENCODERS + primitive));
      }
    }
    return beanEncoder(FlatRows.In.class, shape, FlatRows.accessors(input), fields);
  }

  private static Object packet(Object function, List<Object> inputs, Object output)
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
  private static Object list(List<Object> items) throws ReflectiveOperationException {
    Object list = module("scala.collection.immutable.Nil$");
    for (int i = items.size() - 1; i >= 0; i--) {
      list = construct("scala.collection.immutable.$colon$colon", items.get(i), list);
    }
    return list;
  }

  private static Object construct(String name, Object... arguments)
      throws ReflectiveOperationException {
    return serverClass(name).getConstructors()[0].newInstance(arguments);
  }

  private static Object module(String name) throws ReflectiveOperationException {
    return serverClass(name).getField("MODULE$").get(null);
  }

  static Class<?> serverClass(String name) throws ClassNotFoundException {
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
