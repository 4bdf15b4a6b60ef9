package dev.kindling;

import dev.kindling.frame.Schema;
import java.util.function.Supplier;

/** Puts the name of the user's call in front of what the layers below found wrong with it. */
final class Calls {
  private Calls() {}

  /** Carries what a user's own function threw past {@link #named}. */
  private static final class UserFailure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final IllegalArgumentException thrown;

    UserFailure(IllegalArgumentException thrown) {
      super(thrown);
      this.thrown = thrown;
    }
  }

  static <T> T named(String call, Supplier<T> work) {
    try {
      return work.get();
    } catch (UserFailure e) {
      throw e.thrown;
    } catch (IllegalArgumentException e) {
      throw new QueryException(call + ": " + e.getMessage());
    }
  }

  /** Calls a user's function from within {@link #named}, so that its exceptions stay its own. */
  static <T> T users(Supplier<T> function) {
    try {
      return function.get();
    } catch (IllegalArgumentException e) {
      throw new UserFailure(e);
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
