package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Preconditions;
import dev.kindling.Batches;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Results against small client heaps, each in a JVM of its own. */
@Tag("slow")
class HeapIT extends SparkTest {
  private static final String TEN_MILLION =
      "select id k, id*0.5d a, id*0.25d b, id*2d c, id*3d d from range(0, 10000000, 1, 16)";

  static final class Collects {
    private Collects() {}

    public static void main(String[] arguments) {
      try (Spark own = Spark.connect()) {
        Frame all = own.sql(TEN_MILLION).collect();
        System.out.println(all.rowCount() + " " + all.column("d").getLong(9_999_999));
      }
    }
  }

  static final class Streams {
    private Streams() {}

    public static void main(String[] arguments) throws InterruptedException {
      try (Spark own = Spark.connect()) {
        Table table = own.sql(TEN_MILLION);
        System.out.println(assertThrows(QueryException.class, table::collect).getMessage());
        long next = 0;
        try (Batches batches = table.batches()) {
          for (Frame frame : batches) {
            // Without back-pressure the result would pile up here meanwhile.
            Thread.sleep(next == 0 ? 3000 : 0);
            Preconditions.checkState(frame.column("k").getLong(0) == next);
            next += frame.rowCount();
          }
        }
        System.out.println(next);
      }
    }
  }

  @Test
  @Tag("soak")
  void tenMillionRowsOfFiveNumbersFitOneGibibyte() throws Exception {
    assertThat(Shell.testMain("-Xmx1g", Collects.class).run().ok())
        .isEqualTo("10000000 29999997\n");
  }

  @Test
  void whatCannotBeCollectedSaysSoAndStreams() throws Exception {
    assertThat(Shell.testMain("-Xmx64m", Streams.class).run().ok())
        .contains("does not fit this JVM's heap", "batches()")
        .endsWith("\n10000000\n");
  }
}
