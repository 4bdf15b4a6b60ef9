package dev.kindling.internal.state;

import java.lang.invoke.MethodHandleInfo;
import java.util.List;

/**
 * What the JVM needs to make a lambda again. Class names are internal, with slashes.
 *
 * @param host the class in which it was written
 * @param factory the types that it captures, and the interface that it gives
 * @param erased the descriptor of the interface's method, then those of its bridges
 * @param instantiated that descriptor with the lambda's own types
 * @param kind how the implementation is called, as in {@link MethodHandleInfo}
 * @param markers the other interfaces that it has
 */
public record LambdaSite(
    String host,
    String factory,
    String method,
    List<String> erased,
    String instantiated,
    int kind,
    String owner,
    String name,
    String descriptor,
    List<String> markers) {

  /** Kotlin allows a space in a name, but no name has a line break. */
  public String encode() {
    return String.join(
        "\n",
        host,
        factory,
        method,
        String.join(" ", erased),
        instantiated,
        Integer.toString(kind),
        owner,
        name,
        descriptor,
        String.join(" ", markers));
  }

  public static LambdaSite decode(String text) {
    String[] parts = text.split("\n", -1);
    return new LambdaSite(
        parts[0],
        parts[1],
        parts[2],
        words(parts[3]),
        parts[4],
        Integer.parseInt(parts[5]),
        parts[6],
        parts[7],
        parts[8],
        words(parts[9]));
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }
}
