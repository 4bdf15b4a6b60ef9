package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The folder of downloads. Its folders are named by hashes, so no name from a server is in their
 * paths, and a file appears in one only when it is whole. Several processes may share it.
 */
record Cache(Path root) {
  static Cache ofUser() {
    String configured = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path home =
        configured.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(configured);
    return new Cache(home.resolve("kindling").resolve("pins"));
  }

  /** The folder for what these words identify. Only its owner may read it. */
  Path folder(String... identity) throws IOException {
    Path folder = Files.createDirectories(root).resolve(hash(String.join("\0", identity)));
    return root.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }

  /** Puts a whole download in its place. */
  static void keep(Path download, Path place) throws IOException {
    Files.move(download, place, StandardCopyOption.ATOMIC_MOVE);
  }

  static String hash(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)), 0, 16);
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
