package dev.kindling.cli;

import com.google.common.base.Throwables;
import dev.kindling.FunctionException;
import dev.kindling.frame.Frame;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Compiles and loads the function of {@code kindling apply}. */
final class FunctionSource {
  private static final String HOLDER = "KindlingFunction";
  private static final String IMPORTS =
      "import dev.kindling.frame.*; import dev.kindling.udf.*; import java.math.*; import java.time.*; import java.util.*; import java.util.stream.*; ";
  private static final String CLOSING = "\n; } }";

  private FunctionSource() {}

  static Program compile(String function, Map<String, Object> parameters) throws IOException {
    if (!function.endsWith(".java")) {
      // All of the wrapping before the user's text is on its first line, so line numbers are the
      // user's.
      return Program.compile(
          new Program.Source(
              "--fn",
              HOLDER,
              IMPORTS + opening(HOLDER, FunctionParameters.declarations(function, parameters)),
              function.replaceFirst(";\\s*$", ""),
              CLOSING),
          HOLDER);
    }
    Program program = Program.compile(Path.of(function));
    try {
      Class<?> type = program.loadClass(program.mainClass());
      Method apply = type.getDeclaredMethod("apply", Frame.class);
      String name = type.getSimpleName();
      String prefix =
          type.getPackageName().isEmpty() ? "" : "package " + type.getPackageName() + "; ";
      String reference =
          Modifier.isStatic(apply.getModifiers()) ? name + "::apply" : "new " + name + "()::apply";
      return program.with(
          new Program.Source(function, HOLDER, prefix + opening(name, ""), reference, CLOSING),
          type.getName().replaceFirst("[^.]+$", HOLDER));
    } catch (ReflectiveOperationException e) {
      program.close();
      throw new IllegalArgumentException(
          function
              + ": the class "
              + program.mainClass()
              + " needs a method `static Frame apply(Frame f)`.",
          e);
    }
  }

  /** {@code owner} is the class whose static fields take the parameters. */
  private static String opening(String owner, String fields) {
    return "public class "
        + HOLDER
        + " { "
        + fields
        + "public static Class<?> owner() { return "
        + owner
        + ".class; } public static dev.kindling.udf.FrameFunction get() { return ";
  }

  /** Gives the function its parameters, and tells which of them it has. */
  static Set<String> assign(Program program, Map<String, Object> parameters) {
    try {
      return FunctionParameters.assign((Class<?>) call(program, "owner"), parameters);
    } catch (ExceptionInInitializerError e) {
      throw notMade(e);
    }
  }

  static FrameFunction load(Program program) {
    return (FrameFunction) call(program, "get");
  }

  private static Object call(Program program, String method) {
    try {
      return program.loadClass(program.mainClass()).getMethod(method).invoke(null);
    } catch (ReflectiveOperationException | IOException e) {
      throw notMade(e);
    }
  }

  private static FunctionException notMade(Throwable e) {
    return new FunctionException(
        "the function could not be made: " + Throwables.getRootCause(e), null, e, null);
  }
}
