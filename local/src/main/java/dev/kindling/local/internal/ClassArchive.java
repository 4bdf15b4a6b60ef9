package dev.kindling.local.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.kindling.local.launch.JavaCommand;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * The class-data archive of one JDK and one list of jars, which spares a server the parsing and
 * verifying of Spark's classes. A server that has none lists the classes that it loads, and after
 * its end a process in the background makes the archive. No failure here stops a server.
 */
final class ClassArchive {
  private static final String LIST = "classes.list";

  /** Each takes about 190 MB. */
  private static final int KEPT = 4;

  /** A folder that has no archive after this long has lost its maker. */
  private static final Duration MAKING_TIME = Duration.ofHours(1);

  /** A server that ran no query has loaded too little to be the pattern for others. */
  private static final String SIGN_OF_QUERY = "org/apache/spark/sql/execution/SQLExecution";

  private final Path home;
  private final Path java;
  private final List<Path> jars;

  /** The archive's folder is named for all that the JVM requires to be unchanged. */
  ClassArchive(Path archives, Path javaHome, List<Path> jars) {
    List<Path> inputs = new ArrayList<>(jars);
    inputs.add(javaHome.resolve("lib/modules"));
    Hasher name = Hashing.sha256().newHasher();
    for (Path input : inputs) {
      File file = input.toFile();
      name.putString(file.getPath(), UTF_8).putLong(file.length()).putLong(file.lastModified());
    }
    this.home = archives.resolve(name.hash().toString().substring(0, 32)).toAbsolutePath();
    this.java = javaHome.resolve("bin/java").toAbsolutePath();
    this.jars = jars;
  }

  /** The option for a server with this folder. Its class path must begin with the jars. */
  String option(Path serverFolder) {
    Path archive = home.resolve(ArchiveMain.ARCHIVE);
    if (!Files.isReadable(archive)) {
      return "-XX:DumpLoadedClassList=" + serverFolder.resolve(LIST);
    }
    home.toFile().setLastModified(System.currentTimeMillis());
    return "-XX:SharedArchiveFile=" + archive;
  }

  /** Starts to make the archive from a server's list, if it has one and nobody else has begun. */
  Optional<Process> makeFrom(Path serverFolder) {
    try {
      List<String> classes = listedIn(serverFolder.resolve(LIST));
      return classes.stream().anyMatch(line -> line.startsWith(SIGN_OF_QUERY)) && claim()
          ? Optional.of(startMaker(classes))
          : Optional.empty();
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.kindling").debug("Spark's classes cannot be archived", e);
      return Optional.empty();
    }
  }

  /** Without a last line that was cut short, and without the classes of sessions' own loaders. */
  private static List<String> listedIn(Path list) throws IOException {
    String text = Files.exists(list) ? Files.readString(list, ISO_8859_1) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> !line.contains(" source: "))
        .toList();
  }

  /** Whoever creates the folder makes the archive. Those unused for longest give way. */
  private boolean claim() throws IOException {
    File[] all = Files.createDirectories(home.getParent()).toFile().listFiles();
    long abandoned = System.currentTimeMillis() - MAKING_TIME.toMillis();
    if (!Files.exists(home.resolve(ArchiveMain.ARCHIVE))
        && Files.exists(home)
        && home.toFile().lastModified() < abandoned) {
      ServerMain.delete(home.toFile());
    }
    if (!home.toFile().mkdir()) {
      return false;
    }
    record Used(File folder, long at) {}
    Arrays.stream(all == null ? new File[0] : all)
        .map(folder -> new Used(folder, folder.lastModified()))
        .sorted(Comparator.comparingLong(Used::at).reversed())
        .filter(used -> !used.folder().equals(home.toFile()))
        .skip(KEPT - 1)
        .forEach(used -> ServerMain.delete(used.folder()));
    return true;
  }

  private Process startMaker(List<String> classes) throws IOException {
    Files.write(home.resolve(LIST), classes, ISO_8859_1);
    Files.write(
        home.resolve(ArchiveMain.ARGUMENTS),
        JavaCommand.argumentFile(
            List.of(
                "-Xshare:dump",
                "-Xmx1g",
                "-XX:SharedClassListFile=" + LIST,
                "-XX:SharedArchiveFile=" + ArchiveMain.UNFINISHED,
                "-cp",
                JavaCommand.classPath(jars))));
    ClassFiles.copy(List.of(ArchiveMain.class), home);
    return new ProcessBuilder(
            java.toString(), "-Xmx16m", "-cp", ".", ArchiveMain.class.getName(), java.toString())
        .directory(home.toFile())
        .redirectErrorStream(true)
        .redirectOutput(home.resolve("archive.log").toFile())
        .start();
  }
}
