package dev.kindling;

import dev.kindling.frame.Schema;
import java.util.function.Supplier;

/** Puts the name of the user's call in front of what the layers below found wrong with it. */
final class Calls {
  private Calls() {}

  static <T> T named(String call, Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException e) {
      throw new QueryException(call + ": " + e.getMessage());
    }
  }

  /** Reads DDL, and says which argument it was if it is bad. */
  static Schema schema(String argument, String ddl) {
    try {
      return Schema.parse(ddl);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "`" + argument + "` is not Spark DDL such as \"id long, x double\": " + e.getMessage(),
          e);
    }
  }
}
