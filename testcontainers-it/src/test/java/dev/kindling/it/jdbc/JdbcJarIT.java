package dev.kindling.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.StandInWorkspace;
import dev.kindling.local.launch.JavaCommand;
import dev.kindling.tools.Release;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The self-contained jar, in JVMs that have nothing else of Kindling's and no flag. */
class JdbcJarIT extends JdbcTest {
  private static final Path JAR =
      Checkout.HOME.resolve("jdbc/kindling-jdbc-" + Release.version() + "-all.jar");

  @TempDir Path folder;

  private static Shell java(List<Path> others, Object... arguments) {
    List<Path> classPath = new ArrayList<>(others);
    classPath.add(JAR);
    return Shell.of(
        Stream.concat(
                Stream.of(
                    Shell.tool("java"),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    JavaCommand.classPath(classPath)),
                Stream.of(arguments))
            .toArray());
  }

  private Path program(List<Path> libraries, String body) throws IOException {
    return Sources.compile(
        folder.resolve("classes"),
        libraries,
        "public class Program { public static void main(String[] arguments) throws Exception {"
            + " try (java.sql.Connection connection = java.sql.DriverManager.getConnection(arguments[0], \"\", System.getenv(\"PASSWORD\"))) {"
            + body
            + " } } }");
  }

  @Test
  void theJarIsSmallAndHasNoClassOutsideKindlingsPackages() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(24_000_000);
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.endsWith(".class") && !name.startsWith("dev/kindling/")))
          .isEmpty();
    }
  }

  @Test
  void shippingStillNamesTheUsersKotlinAndNotTheJarsCopy() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      for (String name : List.of("Libraries", "FlowAnalysis")) {
        ZipEntry entry = jar.getEntry("dev/kindling/internal/ship/reach/" + name + ".class");
        assertThat(
                new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1))
            .contains("kotlin/")
            .doesNotContain("/kotlin/");
      }
    }
  }

  @Test
  void theCommandNamesTheJarAndNoToken() throws Exception {
    assertThat(
            Shell.kindling(
                    "jdbc", "--remote", "sc://host:1/;token=s3cr3t;use_ssl=true;x-key=s3cr3t")
                .run()
                .ok())
        .isEqualTo(
            "jar:   %s\nclass: dev.kindling.jdbc.KindlingDriver\nurl:   jdbc:kindling://host:1/;use_ssl=true\n",
            JAR.toRealPath());
  }

  @Test
  void theManualsExampleRunsOnTheJarAlone() throws Exception {
    Matcher example =
        Pattern.compile("(?s)```java\n(.*?)```\n```text\n(.*?)```")
            .matcher(Files.readString(Checkout.ROOT.resolve("docs/jdbc.md")));
    assertThat(example.find()).isTrue();
    String body = example.group(1).replace("jdbc:kindling:", "jdbc:kindling:;schema=" + schema);
    Path classes =
        Sources.compile(
            folder.resolve("classes"),
            List.of(),
            "import java.time.*; public class Program { public static void main(String[] arguments) throws Exception {"
                + body
                + "} }");
    assertThat(java(List.of(classes), "Program").run().ok()).isEqualTo(example.group(2));
  }

  @Test
  @Tag("soak")
  void sqllineBrowsesWritesAndReads() throws Exception {
    Path script =
        Sources.write(
            folder.resolve("script.sql"),
            """
            create table dogs (name string comment 'its name', tags array<string>) using parquet;
            insert into dogs values ('Rex', array('a', 'b'));
            select * from dogs;
            !columns dogs
            !dbinfo
            """);
    String out =
        java(
                Checkout.jars("sqlline:sqlline:1.12.0"),
                "-Duser.home=" + folder,
                "sqlline.SqlLine",
                "-u",
                url(),
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--run=" + script)
            .run()
            .ok();
    assertThat(out).contains("'Rex','[\"a\",\"b\"]'", "'its name'", "Apache Spark");
  }

  /**
   * The function logs through the user's own SLF4J, and reads CSV with the jar's relocated parser.
   */
  @Test
  @Tag("soak")
  void aFunctionIsShippedFromTheJarAndCalledFromSql() throws Exception {
    List<Path> libraries =
        new ArrayList<>(
            Checkout.clientJars().stream()
                .filter(jar -> jar.toString().contains("slf4j-api"))
                .toList());
    libraries.add(
        program(
            libraries,
            """
            org.slf4j.Logger log = org.slf4j.LoggerFactory.getLogger("mine");
            connection.unwrap(Spark.class).register("cells", Udf.of("text string", "int", (String text) -> {
              log.warn("counting {}", text.length());
              var file = java.nio.file.Files.writeString(java.nio.file.Files.createTempFile("cells", ".csv"), text);
              int count = Csv.options().load(file).columnCount();
              java.nio.file.Files.delete(file);
              return count;
            }));
            var rows = connection.createStatement().executeQuery("select cells('a,b,c\\\\n1,2,3')");
            rows.next();
            System.out.print(rows.getInt(1));"""));
    Shell.Exit exit = java(libraries, "Program", "jdbc:kindling:").run();
    assertThat(exit.ok()).isEqualTo("3");
    assertThat(exit.err()).contains("counting 11");
  }

  /** The settings name the way to sign in, so the SDK tries no other. */
  @Test
  @Tag("soak")
  void theJarSignsInToAStandInForDatabricksOverTls() throws Exception {
    StandInWorkspace.makeKeys(folder);
    Path classes =
        program(
            List.of(),
            "System.out.print(connection.isValid(60) + \" \" + connection.getMetaData().getURL().contains(\"dapi\"));");
    try (StandInWorkspace workspace = new StandInWorkspace(Servers.local(), folder)) {
      String url =
          "jdbc:kindling:;workspace=%s;cluster=%s;trustedCertificates=%s"
              .formatted(workspace.host(), StandInWorkspace.CLUSTER, folder.resolve("ca.pem"));
      assertThat(
              java(List.of(classes), "Program", url)
                  .unconfigured(folder)
                  .env("PASSWORD", StandInWorkspace.PERSONAL_TOKEN)
                  .run()
                  .ok())
          .isEqualTo("true false");

      Sources.write(
          folder.resolve(".databrickscfg"),
          "[robot]\nhost=%s\nauth_type=oauth-m2m\nclient_id=%s\nclient_secret=%s\ncluster_id=%s\n"
              .formatted(
                  workspace.host(),
                  StandInWorkspace.CLIENT_ID,
                  StandInWorkspace.CLIENT_SECRET,
                  StandInWorkspace.CLUSTER));
      assertThat(
              java(
                      List.of(classes),
                      "Program",
                      "jdbc:kindling:;profile=robot;trustedCertificates="
                          + folder.resolve("ca.pem"))
                  .unconfigured(folder)
                  .run()
                  .ok())
          .isEqualTo("true false");
    }
  }
}
