package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import java.util.function.Predicate;

/** Questions about the parts of nested types. */
public final class Types {
  private Types() {}

  /** Whether a type, or any type nested in it, passes the test. */
  public static boolean contains(DataType type, Predicate<DataType> test) {
    if (test.test(type)) {
      return true;
    }
    if (type instanceof DataType.Struct struct) {
      return struct.schema().fields().stream().anyMatch(field -> contains(field.type(), test));
    }
    return (type instanceof DataType.ArrayOf || type instanceof DataType.MapOf)
        && contains(ListVector.childType(type), test);
  }
}
