package dev.kindling.cli;

import dev.kindling.KindlingException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;

/**
 * Starts the program of {@code kindling run}, so that an error of Kindling's reads like any other
 * command's.
 */
public final class ProgramMain {
  private ProgramMain() {}

  /** Takes the main class, then its arguments. */
  public static void main(String[] arguments) throws Throwable {
    try {
      Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new NoSuchMethodException();
      }
      main.setAccessible(true);
      main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
    } catch (NoSuchMethodException e) {
      System.exit(
          ExitCodes.report(
              new IllegalArgumentException(
                  "the class "
                      + arguments[0]
                      + " needs a method `static void main(String[] args)`."),
              false));
    } catch (InvocationTargetException e) {
      if (!(e.getCause() instanceof KindlingException error)) {
        throw Objects.requireNonNull(e.getCause());
      }
      int code = ExitCodes.report(error, Boolean.getBoolean("kindling.verbose"));
      Arrays.stream(error.getStackTrace())
          .filter(frame -> frame.getClassName().startsWith(arguments[0]))
          .findFirst()
          .ifPresent(frame -> System.err.println("  called from " + frame));
      System.exit(code);
    }
  }
}
