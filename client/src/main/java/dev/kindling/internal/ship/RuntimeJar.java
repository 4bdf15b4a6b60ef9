package dev.kindling.internal.ship;

import com.google.common.base.Suppliers;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.loader.PatternSwitches;
import dev.kindling.internal.spark.ErrorCatalog;
import dev.kindling.internal.spark.Payload;
import dev.kindling.internal.transport.Transport;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.objectweb.asm.Type;

/** Kindling's own classes for the cluster, gathered from wherever the class path keeps them. */
final class RuntimeJar {
  private static final Supplier<Transport.Artifact> JAR = Suppliers.memoize(RuntimeJar::build);

  private RuntimeJar() {}

  static Transport.Artifact artifact() {
    return JAR.get();
  }

  private static Transport.Artifact build() {
    SortedMap<String, ByteSource> files = new TreeMap<>();
    Deque<String> waiting =
        new ArrayDeque<>(
            List.of(
                Type.getInternalName(Payload.class),
                Type.getInternalName(PatternSwitches.class),
                Type.getInternalName(PerExecutor.class),
                Type.getInternalName(ErrorCatalog.class)));
    try {
      while (!waiting.isEmpty()) {
        String file = waiting.remove() + ".class";
        if (Packages.isRuntime(file.replace('/', '.')) && !files.containsKey(file)) {
          byte[] bytes =
              Resources.toByteArray(
                  Objects.requireNonNull(Payload.class.getClassLoader().getResource(file), file));
          files.put(file, ByteSource.wrap(bytes));
          waiting.addAll(Mentions.of(bytes).types());
        }
      }
      ByteString jar = Contents.jar(files);
      return Contents.artifact("jars/kindling-runtime-" + Contents.hash(jar) + ".jar", jar);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
