package dev.kindling.internal.driver;

import java.io.IOException;
import java.util.Map;

/** The server's side of the calling session. */
public final class SparkDriver {
  private final ScalaObject session;

  private SparkDriver(ScalaObject session) {
    this.session = session;
  }

  static SparkDriver ofThisThread() throws IOException {
    if (ScalaObject.module("org.apache.spark.TaskContext").call("get").value() != null) {
      throw new IOException("the call was planned as a task");
    }
    return new SparkDriver(
        ScalaObject.module("org.apache.spark.sql.SparkSession")
            .call("getActiveSession")
            .call("get"));
  }

  /**
   * A path as a write with these options would resolve it, with and without its links followed, and
   * the storage that holds it.
   */
  record Place(Storage storage, String path, String asGiven) {}

  Place place(String path, Map<String, String> options) throws IOException {
    ScalaObject conf =
        session.call("sessionState").call("newHadoopConfWithOptions", ScalaObject.map(options));
    ScalaObject given = HadoopStorage.path(path);
    ScalaObject files = given.call("getFileSystem", conf);
    String qualified = files.call("makeQualified", given).text();
    return qualified.startsWith(LocalStorage.SCHEME)
        ? new Place(new LocalStorage(), LocalStorage.withoutLinks(qualified), qualified)
        : new Place(new HadoopStorage(files), qualified, qualified);
  }

  ScalaObject session() {
    return session;
  }

  ScalaObject catalog() throws IOException {
    return session.call("sessionState").call("catalog");
  }

  ScalaObject planOf(String view) throws IOException {
    return session.call("table", view).call("queryExecution").call("analyzed");
  }

  /** Drops what the server has cached of a table or a path. */
  void refresh(String method, String name) throws IOException {
    session.call("catalog").call(method, name);
  }
}
