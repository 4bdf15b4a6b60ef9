package dev.kindling.internal.session;

/**
 * Looks an error class up on the driver, since Spark 3.5 sends neither its state nor its
 * parameters. This one class is uploaded, and SQL's {@code reflect} calls it.
 */
public final class ErrorCatalog {
  private ErrorCatalog() {}

  /** The SQL state, which may be empty, and after a line break the message's template. */
  public static String lookUp(String errorClass) throws ReflectiveOperationException {
    Object helper =
        Class.forName("org.apache.spark.SparkThrowableHelper$").getField("MODULE$").get(null);
    Object reader = helper.getClass().getMethod("errorReader").invoke(helper);
    Object state =
        reader.getClass().getMethod("getSqlState", String.class).invoke(reader, errorClass);
    Object template =
        reader.getClass().getMethod("getMessageTemplate", String.class).invoke(reader, errorClass);
    return (state == null ? "" : state) + "\n" + template;
  }
}
