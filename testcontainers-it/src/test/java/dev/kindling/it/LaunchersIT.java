package dev.kindling.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.launch.JavaCommand;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One program, started in each of the ways that people start Java, with no JVM flag. */
class LaunchersIT extends SparkTest {
  private static final String HELPER =
      """
      package com.acme.util; public class Helper {
        public static double offset;
        public static double plus(double x) { return org.ejml.simple.SimpleMatrix.filled(1, 1, x).plus(offset).get(0); }
      }""";
  private static final String APP =
      """
      package com.acme.app; public class App {
        static Spark spark = Spark.connect();
        static { System.out.println("initialized"); }
        static int step;
        static void clientOnly(io.grpc.Channel channel, Table table) {}
        public static void main(String[] args) {
          step = 1;
          com.acme.util.Helper.offset = 0.5;
          FrameFunction other = f -> spark.range(1).collect();
          System.out.println(spark.copyTo(Frame.of(Column.ofLongs("x", 1, 2)))
              .apply("x double", f -> Frame.row("x", com.acme.util.Helper.plus(f.longs("x")[0] + step))).collect().column("x").values());
          spark.close();
        }
      }""";
  private static final String EXPECTED = "initialized\n[2.5, 3.5]\n";

  @TempDir static Path folder;
  private static List<Path> libraries;
  private static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    libraries =
        new ArrayList<>(Checkout.jars("org.ejml:ejml-simple:0.46.1", "org.slf4j:slf4j-nop:2.0.20"));
    libraries.add(
        Sources.jar(
            Sources.compile(folder.resolve("helper"), libraries, HELPER),
            folder.resolve("helper.jar")));
    classes = Sources.compile(folder.resolve("app"), libraries, APP);
  }

  private static List<Path> with(Path entry) {
    return Stream.concat(Stream.of(entry), libraries.stream()).toList();
  }

  @Test
  void fromAClassFolder() throws Exception {
    assertThat(Shell.java(with(classes), "com.acme.app.App").run().ok()).isEqualTo(EXPECTED);
  }

  @Test
  void fromAJar() throws Exception {
    assertThat(
            Shell.java(with(Sources.jar(classes, folder.resolve("app.jar"))), "com.acme.app.App")
                .run()
                .ok())
        .isEqualTo(EXPECTED);
  }

  @Test
  void fromASourceFile() throws Exception {
    assertThat(
            Shell.java(
                    libraries,
                    Sources.write(
                        folder.resolve("com/acme/app/App.java"), Sources.withImports(APP)))
                .run()
                .ok())
        .isEqualTo(EXPECTED);
  }

  @Test
  void fromOneJarThatHoldsEverything() throws Exception {
    List<Path> parts =
        Stream.concat(
                with(Sources.jar(classes, folder.resolve("part.jar"))).stream(),
                Checkout.clientJars().stream())
            .toList();
    Path fat = folder.resolve("fat.jar");
    try (JarOutputStream out = open(fat, "com.acme.app.App")) {
      merge(parts, out);
    }
    assertThat(Shell.of(Shell.tool("java"), "-jar", fat).run().ok()).isEqualTo(EXPECTED);
  }

  @Test
  void fromASpringBootJar() throws Exception {
    Path boot = folder.resolve("boot.jar");
    try (JarOutputStream out = open(boot, "org.springframework.boot.loader.launch.JarLauncher")) {
      merge(Checkout.jars("org.springframework.boot:spring-boot-loader:4.2.0"), out);
      store(out, "BOOT-INF/classes/", new byte[0]);
      store(
          out,
          "BOOT-INF/classes/com/acme/app/App.class",
          Files.readAllBytes(classes.resolve("com/acme/app/App.class")));
      for (Path jar :
          Stream.concat(libraries.stream(), Checkout.clientJars().stream())
              .map(Path::getFileName)
              .distinct()
              .toList()) {
        Path file =
            Stream.concat(libraries.stream(), Checkout.clientJars().stream())
                .filter(path -> path.endsWith(jar))
                .findFirst()
                .orElseThrow();
        store(out, "BOOT-INF/lib/" + jar, Files.readAllBytes(file));
      }
    }
    assertThat(Shell.of(Shell.tool("java"), "-jar", boot).run().ok()).isEqualTo(EXPECTED);
  }

  @Test
  void fromJShellWhereRedefinitionsTakeEffect() throws Exception {
    Path script =
        Sources.write(
            folder.resolve("script.jsh"),
            Sources.withImports("")
                + """

        var spark = Spark.connect();
        int step = 1;
        long change(long x) { return x + step; }
        void run() { System.out.println(spark.range(1).apply("x long", f -> Frame.row("x", change(10))).collect().rows()); }
        run();
        step = 5;
        long change(long x) { return x * step; }
        run();
        /exit
        """);
    assertThat(
            Shell.of(
                    Shell.tool("jshell"),
                    "-J-Djava.util.prefs.userRoot=" + folder,
                    "--class-path",
                    JavaCommand.classPath(Checkout.clientJars()),
                    script)
                .run()
                .ok())
        .isEqualTo("[{x: 11}]\n[{x: 50}]\n");
  }

  private static JarOutputStream open(Path jar, String main) throws IOException {
    String manifest =
        "Manifest-Version: 1.0\nMain-Class: " + main + "\nStart-Class: com.acme.app.App\n";
    JarOutputStream out =
        new JarOutputStream(
            new BufferedOutputStream(Files.newOutputStream(jar)),
            new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))));
    out.setMethod(ZipEntry.STORED);
    return out;
  }

  /** Copies the jars' files, joining their service files as a shading plugin does. */
  private static void merge(List<Path> jars, JarOutputStream out) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (Path jar : jars) {
      try (JarFile in = new JarFile(jar.toFile())) {
        for (JarEntry entry : Collections.list(in.entries())) {
          boolean service = entry.getName().startsWith("META-INF/services/");
          files.merge(
              entry.getName(),
              in.getInputStream(entry).readAllBytes(),
              (a, b) ->
                  service ? com.google.common.primitives.Bytes.concat(a, new byte[] {'\n'}, b) : a);
        }
      }
    }
    files
        .keySet()
        .removeIf(
            name ->
                name.endsWith("/")
                    || name.equals(JarFile.MANIFEST_NAME)
                    || name.endsWith("module-info.class"));
    for (var file : files.entrySet()) {
      store(out, file.getKey(), file.getValue());
    }
  }

  private static void store(JarOutputStream out, String name, byte[] bytes) throws IOException {
    JarEntry entry = new JarEntry(name);
    entry.setSize(bytes.length);
    entry.setCrc(Hashing.crc32().hashBytes(bytes).padToLong());
    out.putNextEntry(entry);
    out.write(bytes);
  }
}
