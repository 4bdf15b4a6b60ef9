package dev.kindling.internal.spark;

import dev.kindling.frame.Frame;
import dev.kindling.udf.FrameFunction;

/**
 * Looks an error class up on the server, since Spark 3.5 sends neither its state nor its
 * parameters.
 */
public enum ErrorCatalog implements FrameFunction {
  LOOK_UP;

  /** The columns of the result. */
  public static final String COLUMNS = "state string, template string";

  /** Takes the error class as the one value of a frame. */
  @Override
  public Frame apply(Frame errorClass) throws ReflectiveOperationException {
    Object helper =
        Class.forName("org.apache.spark.SparkThrowableHelper$").getField("MODULE$").get(null);
    Object reader = helper.getClass().getMethod("errorReader").invoke(helper);
    Object name = errorClass.column(0).get(0);
    return Frame.builder(COLUMNS)
        .add(
            reader.getClass().getMethod("getSqlState", String.class).invoke(reader, name),
            reader.getClass().getMethod("getMessageTemplate", String.class).invoke(reader, name))
        .build();
  }
}
