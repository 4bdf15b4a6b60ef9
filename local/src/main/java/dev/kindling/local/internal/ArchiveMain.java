package dev.kindling.local.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * The main class of the process that makes a {@link ClassArchive} in its working folder. It is
 * copied there, so it uses only the JDK.
 */
public final class ArchiveMain {
  static final String ARGUMENTS = "dump.args";
  static final String UNFINISHED = "spark.part";
  static final String ARCHIVE = "spark.jsa";

  private ArchiveMain() {}

  /** Takes the java command. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path unfinished = Path.of(UNFINISHED);
    try {
      if (new ProcessBuilder(arguments[0], "@" + ARGUMENTS).inheritIO().start().waitFor() == 0) {
        // A JVM crashes on half an archive, so the name comes only when all is on the disk.
        unfinished.toFile().setWritable(true);
        try (FileChannel file = FileChannel.open(unfinished, StandardOpenOption.WRITE)) {
          file.force(true);
        }
        Files.move(unfinished, Path.of(ARCHIVE), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      Files.deleteIfExists(unfinished);
    }
  }
}
