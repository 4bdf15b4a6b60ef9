package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import java.lang.reflect.Constructor;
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

    Constructor<?> packet =
        serverClass("org.apache.spark.sql.connect.common.UdfPacket").getConstructors()[0];
    if (job instanceof Job.Call call) {
      return packet.newInstance(
          ScalarAdapter.of(call),
          list(fieldEncoders(job.input())),
          fieldEncoders(job.output()).get(0));
    }
    return packet.newInstance(
        new PartitionAdapter(job),
        list(List.of(encoder(job.input(), FlatRows.In.class))),
        encoder(job.output(), FlatRows.Out.class));
  }

  private static Object encoder(Schema schema, Class<?> beanBase)
      throws ReflectiveOperationException {
    String shape = FlatRows.shape(schema).orElse(null);
    if (shape == null) {
      return rowEncoder(schema);
    }
    boolean input = beanBase == FlatRows.In.class;
    Constructor<?> field = serverClass(ENCODERS + "EncoderField").getConstructors()[0];
    List<Object> fields = fieldEncoders(schema);
    for (int i = 0; i < fields.size(); i++) {
      String primitive = input ? PRIMITIVES.get(shape.charAt(i)) : null;
      Object encoder =
          primitive == null
              ? fields.get(i)
              : serverClass(ENCODERS + primitive).getField("MODULE$").get(null);
      var method = scala.Option.apply(FlatRows.accessor(i));
      fields.set(
          i,
          field.newInstance(
              input ? method.get() : schema.field(i).name(),
              encoder,
              true,
              org.apache.spark.sql.types.Metadata.empty(),
              method,
              method));
    }
    Object tag =
        scala.reflect.ClassTag$.MODULE$.apply(serverClass(FlatRows.className(beanBase, shape)));
    return serverClass(ENCODERS + "JavaBeanEncoder")
        .getConstructors()[0]
        .newInstance(tag, list(fields));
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
    Object list = serverClass("scala.collection.immutable.Nil$").getField("MODULE$").get(null);
    Constructor<?> prepend =
        serverClass("scala.collection.immutable.$colon$colon").getConstructors()[0];
    for (int i = items.size() - 1; i >= 0; i--) {
      list = prepend.newInstance(items.get(i), list);
    }
    return list;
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
