package dev.kindling.internal.session;

import com.google.common.base.Suppliers;
import dev.kindling.QueryException;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.KeyValue;
import dev.kindling.internal.transport.Transport;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and changes the server's settings for one session. Thread-safe. */
final class SessionConf {
  private final Transport transport;
  private final Supplier<Boolean> oneMachine =
      Suppliers.memoize(() -> ifTold("spark.master").orElse("").matches("local(\\[.*)?"));

  SessionConf(Transport transport) {
    this.transport = transport;
  }

  /** Whether the master is a local one. A server that does not tell is a cluster. */
  boolean isOneMachine() {
    return oneMachine.get();
  }

  /** As {@link #get}, but empty too if the server keeps this setting to itself. */
  Optional<String> ifTold(String key) {
    try {
      return get(key);
    } catch (QueryException e) {
      return Optional.empty();
    }
  }

  Optional<String> get(String key) {
    var operation = ConfigRequest.Operation.newBuilder();
    operation.getGetOptionBuilder().addKeys(key);
    return transport.config(operation).getPairsList().stream()
        .filter(KeyValue::hasValue)
        .map(KeyValue::getValue)
        .findFirst();
  }

  Map<String, String> all() {
    var operation =
        ConfigRequest.Operation.newBuilder().setGetAll(ConfigRequest.GetAll.getDefaultInstance());
    Map<String, String> all = new TreeMap<>();
    for (KeyValue pair : transport.config(operation).getPairsList()) {
      all.put(pair.getKey(), pair.getValue());
    }
    return Collections.unmodifiableMap(all);
  }

  void set(String key, @Nullable String value) {
    var operation = ConfigRequest.Operation.newBuilder();
    if (value == null) {
      operation.getUnsetBuilder().addKeys(key);
    } else {
      operation.getSetBuilder().addPairsBuilder().setKey(key).setValue(value);
    }
    transport.config(operation);
  }
}
