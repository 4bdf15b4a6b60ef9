package com.acme;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.base.Joiner;
import dev.kindling.Spark;
import dev.kindling.frame.Frame;
import dev.kindling.local.LocalSpark;
import dev.kindling.local.SparkExtension;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SparkExtension.class)
class ConsumerTest {
  private static final Set<String> SERVERS = new HashSet<>();

  private static String guavaVersion() throws java.io.IOException {
    java.util.Properties pom = new java.util.Properties();
    pom.load(
        Joiner.class.getResourceAsStream("/META-INF/maven/com.google.guava/guava/pom.properties"));
    return pom.getProperty("version");
  }

  @Test
  void aFunctionRunsWithThisProjectsGuava(Spark spark) {
    Frame found =
        spark
            .range(1)
            .apply("x string", f -> Frame.row("x", Joiner.on(' ').join("guava", guavaVersion())))
            .collect();
    assertFrame(found).isEqualTo(Frame.row("x", "guava 32.1.3-jre"));
  }

  @RepeatedTest(2)
  void eachTestHasItsOwnSessionOnOneServer(Spark spark) {
    assertFalse(spark.catalog().tableExists("mine"));
    spark.range(1).createView("mine");
    SERVERS.add(spark.toString());
    assertEquals(1, SERVERS.size());
  }

  @Test
  void bothClientsWorkInOneJvm() throws java.io.IOException {
    try (LocalSpark server = LocalSpark.start();
        Spark kindling = server.connect();
        SparkSession official =
            SparkSession.builder()
                .remote(server.url().replace("127.0.0.1", "localhost"))
                .getOrCreate()) {
      assertEquals(3, official.range(3).count());
      assertEquals(3, kindling.range(3).count());
    }
  }
}
