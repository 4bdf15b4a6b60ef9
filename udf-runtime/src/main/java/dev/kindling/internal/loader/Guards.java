package dev.kindling.internal.loader;

import dev.kindling.internal.state.DeepAccess;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.BooleanSupplier;

/** What the client makes the user's classes call, in place of what must not happen on a cluster. */
public final class Guards {
  private static final ThreadLocal<BooleanSupplier> CANCELLED = new ThreadLocal<>();

  /** An error, so that no handler for exceptions turns it into a wrong answer. */
  public static final class Stop extends LinkageError {
    private static final long serialVersionUID = 1;

    Stop(String problem, String fix) {
      super(problem + ". " + fix);
    }
  }

  private Guards() {}

  /** The error for a method or field that stayed on the client. */
  public static Error notShipped(String member, String reason) {
    return new Stop(
        member + " was not sent to the cluster",
        reason.isEmpty()
            ? "Kindling saw no way for the function to reach it. Name its class in Spark.builder().ship(...)."
            : reason);
  }

  /** Stands before each read of a static field that stayed on the client. */
  public static void failNotShipped(String member, String reason) {
    throw notShipped(member, reason);
  }

  /** Takes the place of {@code System.exit}. */
  @SuppressWarnings("DoNotCallSuggester") // Only rewritten code calls it.
  public static void exit(int status) {
    throw new Stop(
        "the function tried to end the JVM with status " + status,
        "That would end the executor. Throw an exception instead.");
  }

  /** Takes the place of {@code Runtime.exit} and {@code Runtime.halt}. */
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  /** Stands in each loop that may never end, so that a cancelled task gives its slot back. */
  public static void checkCancelled() {
    if (Thread.currentThread().isInterrupted() && isCancelled()) {
      throw new Stop("the function was stopped", "Its query was cancelled.");
    }
  }

  /** Whether the task that this thread runs has been cancelled. */
  public static boolean isCancelled() {
    BooleanSupplier cancelled = CANCELLED.get();
    return cancelled != null && cancelled.getAsBoolean();
  }

  /** Says how this thread can tell that its task is cancelled, until the result is run. */
  public static Runnable watch(BooleanSupplier cancelled) {
    CANCELLED.set(cancelled);
    return CANCELLED::remove;
  }

  /**
   * Links a use of a member that is not public, in a class that a {@code PerExecutor}'s loader
   * holds. The JVM counts two loaders' classes as strangers even if their package has one name.
   */
  public static CallSite link(
      MethodHandles.Lookup caller,
      String use,
      MethodType type,
      int kind,
      String owner,
      String name,
      String descriptor)
      throws ReflectiveOperationException {
    Class<?> target =
        Class.forName(owner.replace('/', '.'), false, caller.lookupClass().getClassLoader());
    MethodHandles.Lookup lookup = DeepAccess.lookupIn(target);
    boolean isField = kind <= MethodHandleInfo.REF_putStatic;
    MethodType member =
        MethodType.fromMethodDescriptorString(
            isField ? "()" + descriptor : descriptor, target.getClassLoader());
    MethodHandle handle =
        switch (kind) {
          case MethodHandleInfo.REF_getField ->
              lookup.findGetter(target, name, member.returnType());
          case MethodHandleInfo.REF_getStatic ->
              lookup.findStaticGetter(target, name, member.returnType());
          case MethodHandleInfo.REF_putField ->
              lookup.findSetter(target, name, member.returnType());
          case MethodHandleInfo.REF_putStatic ->
              lookup.findStaticSetter(target, name, member.returnType());
          case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(target, name, member);
          case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(target, member);
          default -> lookup.findVirtual(target, name, member);
        };
    return new ConstantCallSite(handle.asFixedArity().asType(type));
  }
}
