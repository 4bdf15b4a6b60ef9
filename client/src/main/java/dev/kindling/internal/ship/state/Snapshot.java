package dev.kindling.internal.ship.state;

import com.google.protobuf.ByteString;
import dev.kindling.udf.PerExecutor;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The values of some functions, encoded as they were at one moment.
 *
 * @param statics the static fields, and all that they lead to
 * @param functions each function and what only it leads to, by the name that it was given
 * @param shared the {@code PerExecutor} values among them, whose recipes are not part of this
 * @param files the shipped files among them, whose contents are not part of this
 * @param javaApis what the cluster's JDK must have to take them
 */
public record Snapshot(
    Section statics,
    Map<String, Section> functions,
    List<PerExecutor<?>> shared,
    List<FileSnapshot> files,
    Set<String> javaApis,
    Holdings holdings) {
  /**
   * One blob.
   *
   * @param writable whether running the function could change anything in it
   * @param entries the captured values or static fields that make it up
   */
  public record Section(ByteString bytes, boolean writable, List<Entry> entries) {}

  /** A captured value or a static field, with the bytes of all that was first found through it. */
  public record Entry(String name, long bytes, String why) {}
}
