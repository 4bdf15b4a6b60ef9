package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.runtime.AbstractFunction0;

/** Builds the server's own description of a function: the function and its encoders. */
final class Packets {
  private Packets() {}

  static Object of(Job job) throws ReflectiveOperationException {
    Object input = encoder(job.input());
    Object output = encoder(job.output());
    Constructor<?> packet =
        serverClass("org.apache.spark.sql.connect.common.UdfPacket").getConstructors()[0];
    if (job instanceof Job.Call call) {
      return packet.newInstance(
          ScalarAdapter.of(call), list(fieldEncoders(input)), fieldEncoders(output).get(0));
    }
    return packet.newInstance(new PartitionAdapter(job), list(List.of(input)), output);
  }

  /** An encoder that uses java.time whatever the session says: java.sql's dates are not exact. */
  private static Object encoder(Schema schema) {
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

  private static List<Object> fieldEncoders(Object rowEncoder) throws ReflectiveOperationException {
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
