package dev.kindling.internal.ship.reach;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.MethodNode;

/** How much of one of the user's classes a function needs. It grows while {@link Reach} works. */
final class ClassUse {
  final ParsedClass type;

  /** What first led to it. */
  final String why;

  final Map<MethodNode, Need> methods = new LinkedHashMap<>();
  final Map<String, Need> statics = new TreeMap<>();
  final Map<String, String> staticReaders = new HashMap<>();

  /** The instance fields that code reads. */
  final Set<String> fields = new HashSet<>();

  final Set<String> writtenFields = new HashSet<>();

  /** The calls that may be dispatched to any subclass. */
  final Map<Handle, Need> virtualCalls = new LinkedHashMap<>();

  /** Why a method or a static field that was wanted cannot be sent. */
  final Map<String, String> withheld = new HashMap<>();

  /** Instances may exist on the cluster, so calls may be dispatched to its methods. */
  boolean instantiated;

  /** A value of this type is used as a type that is not the user's. */
  boolean escaped;

  /** Code outside the user's may hold an instance. */
  boolean exposed;

  /** Reflection may look at it, as a JSON mapper does. */
  boolean reflected;

  /** Any member may be asked for by name, even a static one. */
  boolean opened;

  /** Its static initializer has run on the client, so it must not run on the cluster. */
  boolean initialized;

  ClassUse(ParsedClass type, String why) {
    this.type = type;
    this.why = why;
  }

  boolean isSent(String staticField) {
    return statics.getOrDefault(staticField, Need.SPARE) != Need.SPARE
        && !withheld.containsKey(staticField);
  }
}
