package dev.kindling.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.ConnectionException;
import dev.kindling.local.launch.UserFolders;
import dev.kindling.tools.Outputs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder of tables, and a Hive metastore that names them, which outlast any one server. */
public record Warehouse(Path folder) {
  /** The version of the folder's layout. Every later release must open it: see WarehouseIT. */
  static final String FORMAT = "1";

  private static final String FORMAT_FILE = "format";
  private static final String DELTA_FILE = "delta";

  /** The warehouse of the {@code kindling} command. */
  public static Warehouse ofUser() {
    return new Warehouse(UserFolders.data().resolve("warehouse").toAbsolutePath().normalize());
  }

  /** Whether a server with Delta has used it, so that its tables may need Delta. */
  boolean needsDelta() {
    return Files.exists(folder.resolve(DELTA_FILE));
  }

  /** Makes the folder, or checks that this release can read it. */
  void open(boolean withDelta) throws IOException {
    Path format = Files.createDirectories(folder).resolve(FORMAT_FILE);
    if (!Files.exists(format)) {
      if (Files.getFileAttributeView(folder, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
      Outputs.writeAtomically(format, out -> out.write((FORMAT + "\n").getBytes(UTF_8)));
    }
    String found = Files.readString(format).strip();
    if (!found.equals(FORMAT)) {
      throw new ConnectionException(
          ConnectionException.Reason.SETTINGS,
          "The local warehouse %s has format %s, and this release reads format %s.\n  Upgrade Kindling, or point XDG_DATA_HOME at another folder."
              .formatted(folder, found, FORMAT));
    }
    if (withDelta) {
      Files.write(folder.resolve(DELTA_FILE), new byte[0]);
    }
  }

  /** The system properties of a server that uses it, and has this scratch folder. */
  Map<String, String> properties(Path scratch) {
    return Map.ofEntries(
        Map.entry(MetastoreDriver.FOLDER_PROPERTY, folder.toString()),
        Map.entry("derby.stream.error.file", scratch.resolve("derby.log").toString()),
        Map.entry("spark.sql.catalogImplementation", "hive"),
        Map.entry("spark.sql.warehouse.dir", MetastoreDriver.location(folder)),
        Map.entry("spark.hadoop.javax.jdo.option.ConnectionURL", MetastoreDriver.URL),
        Map.entry(
            "spark.hadoop.javax.jdo.option.ConnectionDriverName", MetastoreDriver.class.getName()),
        // A pool would hold connections open, and so keep other servers out.
        Map.entry("spark.hadoop.datanucleus.connectionPoolingType", "None"),
        Map.entry("spark.hadoop.datanucleus.schema.autoCreateAll", "true"),
        Map.entry("spark.hadoop.hive.metastore.schema.verification", "false"),
        Map.entry("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict"),
        Map.entry("spark.hadoop.hive.exec.scratchdir", scratch.resolve("hive").toString()));
  }

  /** Removes every table, unless a server is using them. */
  public void reset() throws IOException {
    if (!Files.exists(folder)) {
      return;
    }
    Path users = folder.resolve(ServerMain.USERS_LOCK);
    try (FileChannel channel =
            FileChannel.open(users, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock alone = channel.tryLock()) {
      if (alone == null) {
        throw new IllegalArgumentException(
            "another command is using " + folder + ". Run this again when it has ended.");
      }
      for (Path child : childrenBut(users)) {
        ServerMain.delete(child.toFile());
      }
      List<Path> left = childrenBut(users);
      if (!left.isEmpty()) {
        throw new IOException(left.get(0) + " could not be removed.");
      }
    }
  }

  private List<Path> childrenBut(Path kept) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(child -> !child.equals(kept)).sorted().toList();
    }
  }
}
