package dev.kindling.local.launch;

/**
 * The signals of this process. The local server gets a copy of this class, so it uses only the JDK.
 */
public final class Signals {
  private Signals() {}

  /** Makes this JVM ignore a signal such as {@code INT}, where the system has it. */
  public static void ignore(String name) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              handler.getField("SIG_IGN").get(null));
    } catch (ReflectiveOperationException e) {
      System.err.println("SIG" + name + " keeps its usual effect: " + e);
    }
  }
}
