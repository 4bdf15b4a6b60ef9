package dev.kindling.internal.loader;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A function as it travels.
 *
 * @param id tells this capture from any other
 * @param jars the user's own classes, then libraries
 * @param statics the values of static fields, as {@link Entry} objects
 * @param mutableStatics whether a run could leave the static fields changed
 * @param closure the function and what it captured, as {@link Entry} objects
 * @param compiledFor the newest Java release that the user's classes were compiled for
 * @param javaApis what those classes use of the JDK, if that release is newer than 17
 */
public record Code(
    String id,
    List<Blob> jars,
    Blob statics,
    boolean mutableStatics,
    Blob closure,
    int compiledFor,
    List<String> javaApis)
    implements Serializable {
  String loaderKey() {
    return jars.stream().map(Blob::hash).collect(Collectors.joining(",", "", ";" + statics.hash()));
  }
}
