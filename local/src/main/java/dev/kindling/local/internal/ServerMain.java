package dev.kindling.local.internal;

import dev.kindling.local.launch.Signals;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The main class of the server's process. It is copied there, so it uses only the JDK and has no
 * nested class. It starts Spark, reports the port, and ends when its parent does.
 */
public final class ServerMain {
  static final String CONF = "spark.properties";
  static final String PORT = "port";
  static final String USERS_LOCK = "servers.lock";

  private static final String SERVICE = "org.apache.spark.sql.connect.service.";

  private ServerMain() {}

  /** Takes the server's folder, and whether it outlives its parent. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    try (InputStream in = Files.newInputStream(folder.resolve(CONF))) {
      System.getProperties().load(in);
    }
    // Ctrl-C at a terminal reaches every process of the job, but is meant for the query.
    Signals.ignore("INT");
    if (Boolean.parseBoolean(arguments[1])) {
      Signals.ignore("HUP");
    } else {
      daemon(() -> endWithParent(folder));
    }
    FileLock inUse = markWarehouseInUse();
    Class<?> server = Class.forName(SERVICE + "SparkConnectServer");
    keepUploadsIn(folder);
    daemon(() -> reportPort(folder));
    try {
      server.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    } catch (InvocationTargetException e) {
      System.err.println(e.getCause());
      System.exit(1);
    } finally {
      Reference.reachabilityFence(inUse);
    }
  }

  /** The lock is shared among servers, and keeps a reset away for as long as this one lives. */
  private static @Nullable FileLock markWarehouseInUse() throws IOException {
    String warehouse = System.getProperty(MetastoreDriver.FOLDER_PROPERTY);
    return warehouse == null
        ? null
        : FileChannel.open(
                Path.of(warehouse, USERS_LOCK),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)
            .lock(0, Long.MAX_VALUE, true);
  }

  /**
   * Spark 3.5 would keep uploads in the working folder, and has no setting for that. The server
   * must run there all the same, for the user's relative paths. So its lazy value is set first.
   */
  private static void keepUploadsIn(Path folder) throws IOException {
    try {
      Class<?> manager =
          Class.forName("org.apache.spark.sql.connect.artifact.SparkConnectArtifactManager$");
      Object module = manager.getField("MODULE$").get(null);
      Field root = manager.getDeclaredField("artifactRootPath");
      Field computed = manager.getDeclaredField("bitmap$0");
      AccessibleObject.setAccessible(new Field[] {root, computed}, true);
      root.set(module, Files.createDirectory(folder.resolve("artifacts")));
      computed.set(module, true);
    } catch (ClassNotFoundException e) {
      // Spark 4 has no such class, and uses its temporary folder.
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      System.err.println("Uploads go to the working folder: " + e);
    }
  }

  private static void daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }

  /** The system closes the parent's end of stdin however the parent ends, even after kill -9. */
  private static void endWithParent(Path folder) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println("The parent is gone: " + e);
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    delete(folder.toFile());
    Runtime.getRuntime().halt(0);
  }

  private static void reportPort(Path folder) {
    try {
      Object service =
          Class.forName(SERVICE + "SparkConnectService$").getField("MODULE$").get(null);
      int port = 0;
      while (port <= 0) {
        Thread.sleep(25);
        try {
          port = (Integer) service.getClass().getMethod("localPort").invoke(service);
        } catch (InvocationTargetException notListeningYet) {
          port = 0;
        }
      }
      Files.move(
          Files.writeString(folder.resolve(PORT + ".new"), Integer.toString(port)),
          folder.resolve(PORT),
          StandardCopyOption.ATOMIC_MOVE);
    } catch (ReflectiveOperationException | IOException | InterruptedException e) {
      System.err.println("The server's port cannot be found: " + e);
      System.exit(1);
    }
  }

  /** Removes as much of a folder as it can, without following links. */
  public static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    Arrays.stream(children == null ? new File[0] : children).forEach(ServerMain::delete);
    file.delete();
  }
}
