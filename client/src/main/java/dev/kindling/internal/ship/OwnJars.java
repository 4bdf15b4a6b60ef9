package dev.kindling.internal.ship;

import com.google.common.base.Suppliers;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.loader.PatternSwitches;
import dev.kindling.internal.ship.reach.Mentions;
import dev.kindling.internal.spark.Payload;
import dev.kindling.internal.task.RecordAdapter;
import dev.kindling.internal.task.UploadedRows;
import dev.kindling.internal.transport.Transport;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** Kindling's own classes for the cluster, gathered from wherever the class path keeps them. */
final class OwnJars {
  /** The ways into the optional jars. Those of a module that is absent are left out. */
  private static final List<String> ENTRANCES =
      Stream.of(
              "Csv",
              "ArrowIpc",
              "internal/rds/RdsReader",
              "internal/rds/RFrameReader",
              "internal/rds/RFrameWriter",
              "polyglot/RFunction",
              "polyglot/PythonFunction",
              "polyglot/Interpreters",
              "pins/VetiverModel",
              "pins/VetiverEndpoint")
          .map(name -> "dev/kindling/" + name)
          .filter(name -> OwnJars.class.getClassLoader().getResource(name + ".class") != null)
          .toList();

  private static final Supplier<ByteString> CODECS =
      Suppliers.memoize(() -> jar(gather(Packages.Home.CODEC, List.of())));
  private static final Supplier<ByteString> POLYGLOT =
      Suppliers.memoize(() -> jar(gather(Packages.Home.POLYGLOT, List.of())));
  private static final Supplier<Transport.Artifact> RUNTIME =
      Suppliers.memoize(OwnJars::buildRuntime);

  private OwnJars() {}

  /** What each connection uploads once. */
  static Transport.Artifact runtime() {
    return RUNTIME.get();
  }

  /** The classes behind {@code Csv} and {@code ArrowIpc}, which travel like a library. */
  static ByteString codecs() {
    return CODECS.get();
  }

  /** The classes and scripts that run R and Python, if that module is on the class path. */
  static ByteString polyglot() {
    return POLYGLOT.get();
  }

  private static Transport.Artifact buildRuntime() {
    ByteString jar =
        jar(
            gather(
                Packages.Home.RUNTIME,
                List.of(
                    Payload.class,
                    PatternSwitches.class,
                    PerExecutor.class,
                    RecordAdapter.class,
                    UploadedRows.class)));
    return Contents.artifact("jars/kindling-runtime-" + Contents.hash(jar) + ".jar", jar);
  }

  /**
   * The classes of one home that some classes and the entrances lead to, and the resources that
   * they name.
   */
  private static SortedMap<String, ByteSource> gather(Packages.Home wanted, List<Class<?>> first) {
    SortedMap<String, ByteSource> files = new TreeMap<>();
    Set<String> seen = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(ENTRANCES);
    first.forEach(type -> waiting.add(Type.getInternalName(type)));
    for (String name = waiting.poll(); name != null; name = waiting.poll()) {
      Packages.Home home = seen.add(name) ? Packages.homeOf(name.replace('/', '.')) : null;
      if (home == wanted || home == Packages.Home.CODEC || home == Packages.Home.POLYGLOT) {
        byte[] bytes = read(name + ".class");
        Mentions mentions = Mentions.of(bytes);
        waiting.addAll(mentions.types());
        if (home == wanted) {
          files.put(name + ".class", ByteSource.wrap(bytes));
          mentions.resourceNames().stream()
              .filter(file -> file.startsWith("dev/kindling/"))
              .forEach(file -> files.put(file, ByteSource.wrap(read(file))));
        }
      }
    }
    return files;
  }

  private static byte[] read(String file) {
    try {
      return Resources.toByteArray(
          Objects.requireNonNull(OwnJars.class.getClassLoader().getResource(file), file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteString jar(SortedMap<String, ByteSource> files) {
    try {
      return Contents.jar(files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
