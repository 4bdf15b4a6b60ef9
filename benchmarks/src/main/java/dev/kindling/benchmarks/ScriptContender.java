package dev.kindling.benchmarks;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.nio.file.Path;

/** Kindling with a function in R, or with the pandas function that PySpark runs. */
public final class ScriptContender {
  static final Path R = Path.of("benchmarks/src/main/resources/functions.R");
  private static final Path PYTHON = Path.of("benchmarks/src/main/resources/functions.py");

  private ScriptContender() {}

  /** See {@link Contender}. The third argument is "R", or the command of a Python. */
  public static void main(String[] arguments) throws IOException {
    Spark spark = Spark.connect();
    boolean grouped = arguments[0].equals("GROUPS");
    String name = grouped ? "per_group" : "per_partition";
    FrameFunction function =
        arguments[2].equals("R")
            ? RFunction.file(R, name)
            : PythonFunction.file(PYTHON, name).interpreter(arguments[2]);
    Contender.serve(
        () -> {
          Table rows = spark.sql(arguments[1]);
          return KindlingContender.total(
              grouped
                  ? rows.groupBy("k").apply("k long, x double", function)
                  : rows.apply("x double", function));
        });
  }
}
