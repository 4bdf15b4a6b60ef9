package dev.kindling.internal.loader;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function as it travels.
 *
 * @param id tells this shipment from any other
 * @param connection names the connection, whose end frees the code
 * @param main the function, as the root {@link #FUNCTION}
 * @param recipes the recipes of its {@code PerExecutor} values, as roots named by their ids
 * @param silent whether its bytecode shows that it cannot print, log, warn or count
 * @param compiledFor the newest Java release that its classes and values come from
 * @param javaApis what it needs of the JDK that another release may lack; see {@link JavaApis}
 */
public record Code(
    String id,
    String connection,
    Libraries libraries,
    Unit main,
    List<Unit> recipes,
    Purity purity,
    boolean silent,
    int compiledFor,
    List<String> javaApis)
    implements Serializable {

  /** The name of the main unit's one root. */
  public static final String FUNCTION = "function";

  /** Whether equal arguments give equal results. */
  public enum Purity {
    PURE,
    /** It calls a library, or holds values that it could change. */
    UNKNOWN,
    /** It draws random numbers, reads a clock, counts, or asks the world outside. */
    IMPURE
  }

  /**
   * Whole jars. They share one loader with those of all functions of the same key.
   *
   * @param settings the static fields of theirs that the program has set
   */
  public record Libraries(String key, List<Blob> jars, @Nullable Blob settings)
      implements Serializable {}

  /**
   * The user's classes and values that one class loader holds.
   *
   * @param key the same for units that can stand in for each other
   * @param jars the classes, and then any libraries that must be able to see them
   * @param exports the classes that the main unit takes from this one
   */
  public record Unit(
      String key, List<Blob> jars, State statics, Map<String, State> roots, Set<String> exports)
      implements Serializable {}

  /**
   * Objects, in the state format.
   *
   * @param writable whether running the function could change any of them
   */
  public record State(Blob blob, boolean writable) implements Serializable {}

  State function() {
    return Objects.requireNonNull(main.roots().get(FUNCTION));
  }
}
