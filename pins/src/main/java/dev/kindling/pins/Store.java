package dev.kindling.pins;

import dev.kindling.internal.util.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of board. A wrong name or version is an {@link IllegalArgumentException}. Its {@code
 * toString} says where the board is.
 */
interface Store {
  /** Brings the files of a version to this machine. */
  interface Fetch {
    List<Path> files() throws IOException;
  }

  /** One version, whose files are fetched only when they are asked for. */
  record Pin(PinMeta meta, Fetch fetch) {}

  List<String> names() throws IOException;

  /** The oldest first. */
  List<PinVersion> versions(String name, Cache cache) throws IOException;

  /** A version, or for null the current one. */
  Pin find(String name, @Nullable String version, Cache cache) throws IOException;

  /** Adds a version whole, or leaves the pin as it was. */
  PinMeta write(String name, Draft.Maker maker) throws IOException;

  default IllegalArgumentException noSuchPin(String name) throws IOException {
    return new IllegalArgumentException(
        "there is no pin `" + name + "` on " + this + ".\n  pins: " + Names.list(names()));
  }

  /** The version that was asked for among a pin's, or for null the last. */
  static String choose(String name, @Nullable String version, List<String> versions) {
    if (version == null) {
      return versions.get(versions.size() - 1);
    }
    if (!versions.contains(version)) {
      throw noSuchVersion(name, version, versions);
    }
    return version;
  }

  static IllegalArgumentException noSuchVersion(
      String name, String version, List<String> versions) {
    return new IllegalArgumentException(
        "the pin `"
            + name
            + "` has no version `"
            + version
            + "`.\n  versions: "
            + Names.list(versions));
  }

  /** Refuses a file that has not the size that the metadata gives it. */
  static void requireWhole(PinMeta meta, int index, Path file) throws IOException {
    if (!meta.sizes().isEmpty() && Files.size(file) != meta.sizes().get(index)) {
      throw new IOException(
          "%s of the pin `%s` has %s bytes, where its data.txt says %s. It was changed or cut short, or is still being written."
              .formatted(
                  meta.files().get(index), meta.name(), Files.size(file), meta.sizes().get(index)));
    }
  }
}
