package dev.kindling.cli;

import com.google.common.base.Throwables;
import dev.kindling.FunctionException;
import dev.kindling.frame.Frame;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Compiles and loads the function of {@code kindling apply}. */
final class FunctionSource {
  private static final String HOLDER = "KindlingFunction";
  private static final String IMPORTS =
      "import dev.kindling.frame.*; import dev.kindling.udf.*; import java.math.*; import java.time.*; import java.util.*; import java.util.stream.*; ";
  private static final Pattern TWO_PARAMETERS = Pattern.compile("\\s*\\([^(),]*,[^(),]*\\)\\s*->");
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
              IMPORTS
                  + opening(
                      HOLDER,
                      FunctionParameters.declarations(function, parameters),
                      TWO_PARAMETERS.matcher(function).lookingAt()),
              function.replaceFirst(";\\s*$", ""),
              CLOSING),
          HOLDER);
    }
    Program.Source source = Program.read(Path.of(function));
    Program program = Program.compile(source, null);
    try {
      String holder = program.mainClass().replaceFirst("[^.]+$", HOLDER);
      giveInitialValues(program, source, parameters);
      Class<?> type = program.loadClass(program.mainClass());
      Method apply = applyMethod(type);
      String name = type.getSimpleName();
      String prefix =
          type.getPackageName().isEmpty() ? "" : "package " + type.getPackageName() + "; ";
      String reference =
          Modifier.isStatic(apply.getModifiers()) ? name + "::apply" : "new " + name + "()::apply";
      return program.with(
          new Program.Source(
              function,
              HOLDER,
              prefix + opening(name, "", apply.getParameterCount() == 2),
              reference,
              CLOSING),
          holder);
    } catch (ReflectiveOperationException e) {
      program.close();
      throw new IllegalArgumentException(
          function
              + ": the class "
              + program.mainClass()
              + " needs a method `static Frame apply(Frame f)` or `static Frame apply(Frame f, Part part)`.",
          e);
    }
  }

  /**
   * The file was compiled as written first, so that its errors are those of the user's own text.
   */
  private static void giveInitialValues(
      Program program, Program.Source source, Map<String, Object> parameters)
      throws IOException, ReflectiveOperationException {
    if (parameters.isEmpty()) {
      return;
    }
    String main = program.mainClass();
    String text =
        InitialValues.replace(source.text(), main.replaceFirst(".*\\.", ""), parameters.keySet());
    program.with(
        new Program.Source(
            source.label(), source.className(), "", text, InitialValues.HOLDER_SOURCE),
        main);
    Field values =
        program
            .loadClass(main.replaceFirst("[^.]+$", InitialValues.HOLDER))
            .getDeclaredField(InitialValues.FIELD);
    values.setAccessible(true);
    values.set(null, parameters);
  }

  private static Method applyMethod(Class<?> type) throws NoSuchMethodException {
    try {
      return type.getDeclaredMethod("apply", Frame.class);
    } catch (NoSuchMethodException e) {
      return type.getDeclaredMethod("apply", Frame.class, Part.class);
    }
  }

  /** {@code owner} is the class whose static fields take the parameters. */
  private static String opening(String owner, String fields, boolean takesPart) {
    return ("public class %s { %s "
            + "public static Class<?> owner() { return %s.class; } "
            + "public static dev.kindling.udf.FrameFunction%s get() { return ")
        .formatted(HOLDER, fields, owner, takesPart ? ".WithPart" : "");
  }

  /** Gives the function its parameters, and tells which of them it has. */
  static Set<String> assign(Program program, Map<String, Object> parameters) {
    try {
      return FunctionParameters.assign((Class<?>) call(program, "owner"), parameters);
    } catch (ExceptionInInitializerError | IllegalAccessException e) {
      throw notMade(e);
    }
  }

  /** A {@link FrameFunction}, or a {@link FrameFunction.WithPart}. */
  static Object load(Program program) {
    return call(program, "get");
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
