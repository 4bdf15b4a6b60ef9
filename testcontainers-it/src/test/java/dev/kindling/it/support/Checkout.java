package dev.kindling.it.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.local.launch.MavenJars;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Files of the checkout and of its build. */
public final class Checkout {
  public static final Path ROOT = Path.of(System.getProperty("kindling.root"));

  /** The unpacked archive. */
  public static final Path HOME = ROOT.resolve(System.getProperty("kindling.home"));

  private Checkout() {}

  public static Path resource(String name) {
    return ROOT.resolve("testcontainers-it/src/test/resources").resolve(name);
  }

  /** A file of real data that may not be redistributed. The test is skipped where it is absent. */
  public static Path realData(String name) {
    Path file =
        Path.of(System.getProperty("it.data", ROOT.resolveSibling("shared/data").toString()), name);
    assumeTrue(Files.exists(file), name + " is not in the folder that -Dit.data names");
    return file;
  }

  /** The jars that a user of the client has: no provider of logging, no command line. */
  public static List<Path> clientJars() {
    try (Stream<Path> jars = Files.list(HOME.resolve("lib"))) {
      return jars.filter(
              jar ->
                  jar.getFileName()
                      .toString()
                      .matches(
                          "(kindling-(client|proto|frame|udf-runtime)|grpc|okio|kotlin-stdlib|proto|guava|failureaccess|perfmark|gson|asm|arrow|flatbuffers|fastcsv|slf4j-api|jspecify).*"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<Path> jars(String... coordinates) {
    return MavenJars.resolve("test libraries", List.of(coordinates), List.of());
  }
}
