package dev.kindling.it.write;

import dev.kindling.Table;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a path that does not exist yet, in a folder that the server can see. */
abstract class PathTest extends SparkTest {
  @TempDir Path folder;
  String path;

  @BeforeEach
  void choosePath() {
    Servers.local();
    path = folder.resolve("out").toString();
  }

  static Table values(String rows, String columns) {
    return spark.sql("select * from values " + rows + " t(" + columns + ")");
  }
}
