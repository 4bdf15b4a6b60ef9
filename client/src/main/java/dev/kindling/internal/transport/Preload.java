package dev.kindling.internal.transport;

import com.google.common.base.Suppliers;
import com.google.protobuf.Message;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.Base;
import dev.kindling.internal.proto.DataType;
import dev.kindling.internal.proto.ExecutePlanRequest;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Relation;
import java.util.List;
import java.util.function.Supplier;

/**
 * Loads the hundreds of message classes that a first query needs on a second core, while the first
 * loads gRPC and connects.
 */
final class Preload {
  private static final Supplier<Thread> LOADING = Suppliers.memoize(Preload::start);

  private Preload() {}

  /** The thread that loads them, once in a JVM. Join it first: class initializers can deadlock. */
  static Thread thread() {
    return LOADING.get();
  }

  private static Thread start() {
    Thread thread = new Thread(Preload::load, "kindling-preload");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  @SuppressWarnings({"ReturnValueIgnored", "IgnoredPureGetter"}) // Only the loading counts.
  private static void load() {
    Base.getDescriptor();
    for (Message.Builder message :
        List.of(
            AnalyzePlanRequest.newBuilder(),
            AnalyzePlanResponse.newBuilder(),
            Relation.newBuilder(),
            Expression.newBuilder(),
            DataType.newBuilder(),
            ExecutePlanRequest.newBuilder(),
            ExecutePlanResponse.newBuilder())) {
      message.build().toByteArray();
    }
  }
}
