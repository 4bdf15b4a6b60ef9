package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.FunctionException;
import dev.kindling.Spark;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.FaultProxy;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

/** Functions whose code lies in other folders and jars, compiled for each test. */
@Tag("contract")
class LibrariesIT extends SparkTest {
  @TempDir Path folder;

  private static String holder(String body) {
    return "package com.acme.app; public class App { public static FrameFunction get() { "
        + body
        + " } }";
  }

  private FrameFunction function(List<Path> libraries, String... sources) throws Exception {
    Path classes = Sources.compile(folder.resolve("app"), libraries, sources);
    return Sources.function(
        Sources.loader(Stream.concat(Stream.of(classes), libraries.stream()).toList()),
        "com.acme.app.App");
  }

  private static Object run(Spark on, FrameFunction function) {
    return value(on.sql("select 1").apply("x string", function));
  }

  @Test
  void theUsersVersionOfALibraryWinsOverSparks() throws Exception {
    FrameFunction json =
        function(
            Checkout.jars("com.fasterxml.jackson.core:jackson-databind:2.12.7.1"),
            holder(
                """
        return f -> {
          var mapper = new com.fasterxml.jackson.databind.ObjectMapper();
          Order order = mapper.readValue("{\\"item\\":{\\"n\\":2}}", Order.class);
          return Frame.row("x", mapper.version().getMinorVersion() + mapper.writeValueAsString(order));
        };"""),
            "package com.acme.app; class Order { private Item item; public Item getItem() { return item; } public void setItem(Item item) { this.item = item; } }",
            "package com.acme.app; class Item { @com.fasterxml.jackson.annotation.JsonProperty(\"n\") int count; }");
    assertThat(run(spark, json)).isEqualTo("12{\"item\":{\"n\":2}}");
  }

  @Test
  void aJdbcDriverWithNativeCodeInItsJarWorks() throws Exception {
    FrameFunction sqlite =
        function(
            Checkout.jars("org.xerial:sqlite-jdbc:3.54.1.0"),
            holder(
                """
        return f -> {
          try (var db = java.sql.DriverManager.getConnection("jdbc:sqlite::memory:"); var rows = db.createStatement().executeQuery("select 6 * 7")) {
            return Frame.row("x", rows.getString(1));
          }
        };"""));
    assertThat(run(spark, sqlite)).isEqualTo("42");
  }

  @Test
  void resourcesBundlesAndServicesTravelButOtherFilesDoNot() throws Exception {
    Map.of(
            "com/acme/app/near.txt",
            "near",
            "models/b.bin",
            "model",
            "words.properties",
            "hi=hello",
            "words_de.properties",
            "hi=hallo",
            "secret.key",
            "no",
            "META-INF/services/com.acme.app.Greeter",
            "com.acme.app.Loud # the only one")
        .forEach(
            (name, text) ->
                assertThatCode(() -> Sources.write(folder.resolve("app").resolve(name), text))
                    .doesNotThrowAnyException());
    FrameFunction reader =
        function(
            List.of(),
            holder(
                """
        return f -> Frame.row("x", String.join(" ",
            new String(App.class.getResourceAsStream("near.txt").readAllBytes()),
            new String(App.class.getResourceAsStream("/models/" + (char) ('a' + f.rowCount()) + ".bin").readAllBytes()),
            ResourceBundle.getBundle("words", Locale.GERMAN).getString("hi"),
            ServiceLoader.load(Greeter.class).findFirst().orElseThrow().greet(),
            String.valueOf(App.class.getResource(new StringBuilder("yek.terces/").reverse().toString()))));"""),
            "package com.acme.app; public interface Greeter { String greet(); }",
            "package com.acme.app; public class Loud implements Greeter { public String greet() { return \"HI\"; } }");
    assertThat(run(spark, reader)).isEqualTo("near model hallo HI null");
  }

  @Test
  void aLibrarysStaticThatTheProgramSetsTravels() throws Exception {
    Path library =
        Sources.jar(
            Sources.compile(
                folder.resolve("lib"),
                List.of(),
                """
        package org.other; public class Tool {
          private static int level;
          public static void setLevel(int value) { level = value; }
          public static String describe() { return "level " + level; }
        }"""),
            folder.resolve("tool.jar"));
    assertThat(
            run(
                spark,
                function(
                    List.of(library),
                    holder(
                        "org.other.Tool.setLevel(4); return f -> Frame.row(\"x\", org.other.Tool.describe());"))))
        .isEqualTo("level 4");
  }

  @Test
  void whatOnlyReflectionFindsIsNamedInTheErrorAndShipsWhenAsked() throws Exception {
    Path jar =
        Sources.jar(
            Sources.compile(
                folder.resolve("lib"),
                List.of(),
                "package org.other; public class Far { public String toString() { return \"far\"; } }"),
            folder.resolve("far.jar"));
    Sources.write(folder.resolve("app/deep/er/file"), "text");
    FrameFunction byName =
        function(
            List.of(),
            holder(
                """
        return f -> Frame.row("x", Class.forName("com.acme.app.Near" + f.rowCount()).getConstructor().newInstance() + " "
            + Class.forName("org.other.Fa" + (char) ('q' + f.rowCount())).getConstructor().newInstance() + " "
            + new String(App.class.getResourceAsStream(new StringBuilder("elif/re/peed/").reverse().toString()).readAllBytes()));"""),
            "package com.acme.app; public class Near1 { public String toString() { return \"near\"; } }");
    assertThatThrownBy(() -> run(spark, byName))
        .hasMessageContainingAll(
            "ClassNotFoundException: com.acme.app.Near1", "Spark.builder().ship(");
    try (Spark told =
        Servers.connection()
            .ship(byName.getClass().getClassLoader().loadClass("com.acme.app.Near1"))
            .ship(jar)
            .shipResources("deep")
            .connect()) {
      assertThat(run(told, byName)).isEqualTo("near far text");
    }
  }

  @Test
  void anEditedFunctionRunsAnewAndOnlyWhatIsReachedIsSentOnce() throws Exception {
    Path unused =
        Sources.compile(
            folder.resolve("big"),
            List.of(),
            "package org.big; public class Big { public static int size() { return 1; } }");
    try (RandomAccessFile weights =
        new RandomAccessFile(unused.resolve("weights.bin").toFile(), "rw")) {
      weights.setLength(200 << 20);
    }
    List<Path> libraries = new ArrayList<>(Checkout.jars("org.ejml:ejml-simple:0.46.1"));
    libraries.add(Sources.jar(unused, folder.resolve("big.jar"), "--no-compress"));
    String source =
        holder(
            "org.big.Big.size(); FrameFunction other = f -> Frame.row(\"x\", org.big.Big.size()); return f -> Frame.row(\"x\", \"\" + (org.ejml.simple.SimpleMatrix.identity(1).get(0) + %d));");
    try (FaultProxy wire = new FaultProxy(Servers.local());
        Spark counted = Spark.connect(wire.url())) {
      FrameFunction plusOne = function(libraries, source.formatted(1));
      assertThat(run(counted, plusOne)).isEqualTo("2.0");
      assertThat(wire.takeBytesSent()).isBetween(500_000L, 5_000_000L);
      assertThat(run(counted, plusOne)).isEqualTo("2.0");
      assertThat(wire.takeBytesSent()).isLessThan(8_000);
      assertThat(run(counted, function(libraries, source.formatted(2)))).isEqualTo("3.0");
      assertThat(wire.takeBytesSent()).isLessThan(12_000);
    }
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void newerBytecodeRunsOnJava17AndAMissingApiNamesBothVersions() throws Exception {
    assumeTrue(
        Integer.valueOf(17)
            .equals(value(numbers(1).apply(f -> Frame.row("x", Runtime.version().feature())))),
        "needs a cluster on Java 17");
    FrameFunction patterns =
        function(
            List.of(),
            holder(
                """
        return f -> Frame.row("x", java.util.stream.Stream.<Sign>of(new Pair(1, "a"), Light.RED, Light.GREEN).map(sign -> switch (sign) {
          case Pair(int n, String s) when n > 1 -> "many";
          case Pair(int n, String s) -> s + n;
          case Light.RED -> "stop";
          case Light.GREEN -> "go";
        }).toList().toString());"""),
            "package com.acme.app; sealed interface Sign {} record Pair(int n, String s) implements Sign {} enum Light implements Sign { RED, GREEN }");
    assertThat(run(spark, patterns)).isEqualTo("[a1, stop, go]");
    FrameFunction newApi =
        function(List.of(), holder("return f -> Frame.row(\"x\", List.of(\"a\").getFirst());"));
    assertThatThrownBy(() -> spark.range(0).apply("x string", newApi).collect())
        .isInstanceOf(FunctionException.class)
        .hasMessageContainingAll(
            "compiled for Java " + Runtime.version().feature(),
            "Java 17 lacks: java.util.List.getFirst",
            "--release 17");
  }
}
