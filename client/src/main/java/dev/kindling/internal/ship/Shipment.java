package dev.kindling.internal.ship;

import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import dev.kindling.FunctionException;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.transport.Transport;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.InaccessibleObjectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.UUID;

/**
 * A function ready to travel: its description for the plan, and the artifacts that it refers to.
 */
public record Shipment(Code code, List<Transport.Artifact> artifacts) {
  private static final int INLINE_BYTES = 32 << 10;

  /** Captures a function with the values that it and the static fields it reads have now. */
  public static Shipment of(String verb, Serializable function, Extras extras) {
    try {
      return pack(Objects.requireNonNull(function, "function"), extras);
    } catch (Unshippable e) {
      throw new FunctionException(verb + ": " + e.getMessage(), null, e.getCause(), null);
    } catch (InaccessibleObjectException e) {
      throw new FunctionException(
          verb
              + ": the function's values lie in a module that is closed to Kindling.\n  Declare its package with `opens` in module-info.java: "
              + e.getMessage(),
          null,
          e,
          null);
    } catch (IOException | UncheckedIOException | LinkageError e) {
      throw new FunctionException(verb + ": the function could not be packed: " + e, null, e, null);
    }
  }

  private static Shipment pack(Serializable function, Extras extras) throws IOException {
    ClassPath classPath = new ClassPath(function.getClass(), extras);
    Reach reach = new Reach(classPath);
    extras.classes().forEach(reach::include);
    extras.resources().forEach(reach.resources()::require);
    Capture capture = Capture.of(function, reach);

    List<Transport.Artifact> artifacts = new ArrayList<>(List.of(RuntimeJar.artifact()));
    Slimmer slimmer = new Slimmer(reach);
    SortedMap<String, ByteSource> ownFiles = slimmer.classFiles();
    ownFiles.putAll(reach.resources().files());
    List<Blob> jars = new ArrayList<>(List.of(blob(Contents.jar(ownFiles), 0, artifacts)));
    for (LibraryJars.Jar jar : LibraryJars.of(reach.libraries(), classPath, extras.jars())) {
      artifacts.add(new Transport.Artifact(artifactName(jar.hash()), jar.size(), jar.bytes()));
      jars.add(new Blob(jar.hash(), jar.size(), null));
    }
    Blob statics = blob(capture.statics(), INLINE_BYTES, artifacts);
    Blob closure = blob(capture.closure(), INLINE_BYTES, artifacts);
    return new Shipment(
        new Code(
            UUID.randomUUID().toString(),
            jars,
            statics,
            capture.mutableStatics(),
            closure,
            slimmer.compiledFor(),
            slimmer.javaApis()),
        artifacts);
  }

  private static Blob blob(ByteString bytes, int inlineLimit, List<Transport.Artifact> artifacts) {
    String hash = Contents.hash(bytes);
    if (bytes.size() <= inlineLimit) {
      return new Blob(hash, bytes.size(), bytes.toByteArray());
    }
    artifacts.add(Contents.artifact(artifactName(hash), bytes));
    return new Blob(hash, bytes.size(), null);
  }

  private static String artifactName(String hash) {
    return "classes/" + Blob.resourceName(hash);
  }
}
