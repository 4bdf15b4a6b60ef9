package dev.kindling.internal.ship.reach;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.Handle;

/**
 * Where the values of one method go.
 *
 * @param widenings each use of a value as another type than its own
 * @param literals the classes whose {@code Class} objects it hands on
 * @param writtenFields the fields that it assigns, but for a constructor's own
 * @param writtenArrays the descriptors of the arrays that it may write and did not just make
 * @param passedArrays the arrays that it did not just make and gives to another method
 * @param storedArguments the static fields into which, or into whose collection, an argument goes
 * @param changedStatics the static fields that it assigns, or whose collection or counter it
 *     changes
 * @param hashFields the instance fields that take the hash code of an object
 */
public record Flows(
    Set<Widening> widenings,
    Set<String> literals,
    Set<Handle> writtenFields,
    Set<String> writtenArrays,
    Set<PassedArray> passedArrays,
    Set<Handle> storedArguments,
    Set<Handle> changedStatics,
    Set<String> hashFields) {

  /** An object of one class is used as another type, or was one before a cast. */
  record Widening(String actual, String declared) {}

  record PassedArray(String descriptor, Handle callee) {}

  /** Whether a call gives the hash code of an object that is not known to be text or a number. */
  public static boolean isHashOfObject(Handle callee) {
    if (callee.getName().equals("hashCode") && callee.getDesc().equals("()I")) {
      return !callee.getOwner().matches("java/(lang/(?!Object|Enum|Class)|math/|time/).*");
    }
    return callee.getName().matches("(?i).*hash.*")
        && callee.getDesc().matches("\\(\\[?Ljava/lang/Object;.*\\)I");
  }

  Flows() {
    this(
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>());
  }
}
