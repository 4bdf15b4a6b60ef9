package dev.kindling.local.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
  private static final Path JDK = Path.of(System.getProperty("java.home"));
  private static final String AFTER_A_QUERY =
      "java/lang/Object\norg/apache/spark/sql/execution/SQLExecution$\n@lambda-pro";

  @TempDir Path folder;
  private Path archives;
  private Path jar;

  @BeforeEach
  void makeJar() throws IOException {
    archives = folder.resolve("the archives");
    jar = folder.resolve("spark.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
  }

  private ClassArchive archive() {
    return new ClassArchive(archives, JDK, List.of(jar));
  }

  private Path listing(String classes) throws IOException {
    Files.writeString(folder.resolve("classes.list"), classes);
    return folder;
  }

  private static void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  @Test
  void oneServerMakesItAndLaterOnesUseItUntilAJarChanges() throws Exception {
    for (int days = 1; days <= 5; days++) {
      age(Files.createDirectories(archives.resolve("used-" + days)), Duration.ofDays(days));
    }
    assertThat(archive().option(folder)).startsWith("-XX:DumpLoadedClassList=");
    Process maker = archive().makeFrom(listing(AFTER_A_QUERY)).orElseThrow();
    assertThat(archive().makeFrom(folder)).isEmpty();
    assertThat(maker.waitFor()).isZero();

    String option = archive().option(folder);
    assertThat(option).startsWith("-XX:SharedArchiveFile=");
    String java = JDK.resolve("bin/java").toString();
    assertThat(
            new ProcessBuilder(java, option, "-Xshare:on", "-cp", jar.toString(), "-version")
                .start()
                .waitFor())
        .isZero();
    try (Stream<Path> kept = Files.list(archives)) {
      assertThat(kept.map(path -> path.getFileName().toString()))
          .hasSize(4)
          .contains("used-1", "used-2", "used-3");
    }

    age(jar, Duration.ofDays(1));
    assertThat(archive().option(folder)).startsWith("-XX:DumpLoadedClassList=");
  }

  @Test
  void aServerThatRanNoQueryMakesNone() throws IOException {
    assertThat(archive().makeFrom(folder)).isEmpty();
    assertThat(archive().makeFrom(listing("java/lang/Object\n"))).isEmpty();
    assertThat(archives).doesNotExist();
  }

  @Test
  void aCacheThatCannotBeWrittenIsDoneWithout() throws IOException {
    Files.writeString(archives, "a file where the folder belongs");
    assertThat(archive().option(folder)).startsWith("-XX:DumpLoadedClassList=");
    assertThat(archive().makeFrom(listing(AFTER_A_QUERY))).isEmpty();
  }

  @Test
  void aMakerThatFailsLeavesNoArchiveAndIsFollowedByAnotherAnHourLater() throws Exception {
    Path malformed = listing("@no-such-tag\n" + AFTER_A_QUERY);
    archive().makeFrom(malformed).orElseThrow().waitFor();
    assertThat(archive().option(folder)).startsWith("-XX:DumpLoadedClassList=");
    assertThat(archive().makeFrom(malformed)).isEmpty();
    try (Stream<Path> claims = Files.list(archives)) {
      age(claims.findFirst().orElseThrow(), Duration.ofHours(2));
    }
    assertThat(archive().makeFrom(malformed).orElseThrow().waitFor()).isZero();
  }
}
