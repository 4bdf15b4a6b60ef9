package dev.kindling.internal.ship.reach;

import com.google.common.io.ByteSource;
import dev.kindling.internal.loader.Code;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * All the code that one class loader on the cluster needs.
 *
 * @param classes the user's classes, by name
 * @param imports the classes that it takes from the loader of a {@code PerExecutor}
 * @param exports the classes that the function's loader takes from this one
 * @param linkedByLibraries the user's classes that libraries name in their own code
 * @param findsByName whether a class of the user's is looked up by a string
 * @param writtenStatics the static fields that it assigns, or whose object it may change, as
 *     "class.field"
 * @param silent whether it calls nothing that could print, log or count
 */
public record ReachedCode(
    SortedMap<String, ReachedClass> classes,
    Set<String> imports,
    Set<String> exports,
    SortedMap<String, ByteSource> resources,
    Libraries.Use libraries,
    Set<String> linkedByLibraries,
    boolean findsByName,
    Set<String> writtenStatics,
    Code.Purity purity,
    boolean silent) {

  /**
   * One of the user's classes.
   *
   * @param methods the keys of the methods whose code is sent
   * @param statics the static fields whose values are sent
   * @param withheld why a method or a static field that was wanted is not
   * @param initialized whether its static initializer has run on the client
   * @param why what first led to it
   */
  public record ReachedClass(
      ParsedClass type,
      Set<String> methods,
      Set<String> statics,
      Map<String, String> withheld,
      boolean initialized,
      String why) {}
}
