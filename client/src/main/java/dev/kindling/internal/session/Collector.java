package dev.kindling.internal.session;

import dev.kindling.QueryException;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.ChunkedVector;
import dev.kindling.internal.vector.StructVector;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a whole result, and gives up before the heap does. */
final class Collector {
  private static final double USABLE_HEAP = 0.8;

  /** Room for the replies in flight, and for the program's other threads. */
  private static final int RESERVE_BYTES = 8 << 20;

  private Collector() {}

  static StructVector gather(Result result) {
    Schema schema = result.schema();
    List<StructVector> batches = new ArrayList<>();
    // The JVM frees this for any thread that would run out. Getting it back then fails here.
    SoftReference<byte @Nullable []> reserve = new SoftReference<>(null);
    long bytes = 0;
    long rows = 0;
    try {
      while (result.hasNext()) {
        StructVector batch = result.next();
        batches.add(batch);
        rows += batch.size();
        bytes += batch.byteSize();
        if (bytes > USABLE_HEAP * Runtime.getRuntime().maxMemory()) {
          batches.clear();
          throw tooLarge(rows, "");
        }
        if (bytes > RESERVE_BYTES && reserve.get() == null) {
          reserve = new SoftReference<>(new byte[RESERVE_BYTES]);
        }
      }
      return ChunkedVector.join(schema, batches);
    } catch (OutOfMemoryError e) {
      batches.clear();
      throw tooLarge(rows, " (" + e.getMessage() + ")");
    } finally {
      reserve.clear();
    }
  }

  private static QueryException tooLarge(long rows, String detail) {
    return new QueryException(
        "collect: the result does not fit this JVM's heap of "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MiB; it had reached "
            + rows
            + " rows"
            + detail
            + ".\n  Stream it with batches(), make it smaller on the server, or raise -Xmx.");
  }
}
