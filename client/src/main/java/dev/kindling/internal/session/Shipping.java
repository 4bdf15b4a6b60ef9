package dev.kindling.internal.session;

import com.google.protobuf.ByteString;
import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.ship.Contents;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.ship.RowClasses;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.internal.ship.state.FileSnapshot;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.Payloads;
import dev.kindling.udf.Scalar;
import dev.kindling.udf.ShippedFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a session's functions to the server, and has them freed there in the end. Thread-safe. */
public final class Shipping {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private static final ByteString MARK = ByteString.copyFrom(new byte[] {1});

  private final Transport transport;
  private final Endpoint endpoint;
  private final Extras extras;
  private final String connection = UUID.randomUUID().toString().replace("-", "");
  private final AtomicBoolean hasShipped = new AtomicBoolean();
  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final Map<String, FileSnapshot> files = new ConcurrentHashMap<>();
  private volatile boolean hasExactDates;

  Shipping(Transport transport, Endpoint endpoint, Extras extras) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.extras = extras;
  }

  /** As {@link #ship(String, Serializable)}, for a function that may first look at the cluster. */
  public Code ship(String verb, Serializable function, Backend backend) {
    if (!(function instanceof FunctionRunner.Opener opener)) {
      return ship(verb, function);
    }
    requireFunctions(verb);
    try {
      return ship(verb, opener.prepare(new ClusterProbe(verb, backend, transport, answers)));
    } catch (Refusal e) {
      throw new FunctionException(
          verb + ": " + e.getMessage() + ".\n" + e.fix().indent(2).stripTrailing());
    }
  }

  boolean canRunFunctions() {
    return endpoint.functionsProblem == null;
  }

  private void requireFunctions(String verb) {
    if (endpoint.functionsProblem != null) {
      throw new FunctionException(verb + ": " + endpoint.functionsProblem);
    }
  }

  /** Captures a function as it is now, and uploads what the session lacks of it. */
  public Code ship(String verb, Serializable function) {
    requireFunctions(verb);
    Shipment shipment = Shipment.of(verb, function, extras, connection);
    transport.upload(
        Stream.concat(
                shipment.artifacts().stream(), Stream.of(marker(Keeper.openMarker(connection))))
            .toList());
    hasShipped.set(true);
    if (!hasExactDates
        && (function instanceof Scalar.Of1
            || function instanceof Scalar.Of2
            || function instanceof Scalar.Of3)) {
      askForExactDates();
    }
    return shipment.code();
  }

  /** Copies a file or folder as it is now. It is uploaded with the first function that uses it. */
  public ShippedFile snapshot(Path path) {
    try {
      FileSnapshot taken = FileSnapshot.of(path);
      FileSnapshot same = files.putIfAbsent(taken.hash(), taken);
      if (same == null) {
        return taken;
      }
      taken.discard();
      return same;
    } catch (NoSuchFileException e) {
      throw new FunctionException(
          "shipFile: there is no file or folder " + Path.of(e.getFile()).toAbsolutePath() + ".");
    } catch (IOException e) {
      throw new FunctionException(
          "shipFile: " + path + " could not be copied: " + e, null, e, null);
    }
  }

  /** What would travel with a function. */
  public Frame describe(Serializable function) {
    FrameBuilder rows = Frame.builder("kind string, name string, bytes long, why string");
    for (Shipment.Item item :
        new LinkedHashSet<>(Shipment.of("describe", function, extras, connection).contents())) {
      rows.add(item.kind(), item.name(), item.bytes(), item.why());
    }
    return rows.build();
  }

  /** Uploads the classes of the rows that these jobs take and give. */
  void prepare(Stream<Job.OfTable> jobs) {
    transport.upload(jobs.flatMap(RowClasses::of).toList());
  }

  /** A scalar function gets its arguments untyped, and java.sql's dates lack ten days of 1582. */
  private void askForExactDates() {
    var operation = ConfigRequest.Operation.newBuilder();
    operation
        .getSetBuilder()
        .addPairsBuilder()
        .setKey("spark.sql.datetime.java8API.enabled")
        .setValue("true");
    try {
      transport.config(operation);
    } catch (QueryException e) {
      LOG.debug("This server keeps java.sql's dates for the arguments of functions", e);
    }
    hasExactDates = true;
  }

  void discardFiles() {
    for (FileSnapshot file : files.values()) {
      try {
        file.discard();
      } catch (IOException e) {
        LOG.warn("The temporary copy of {} could not be removed", file.name(), e);
      }
    }
    files.clear();
  }

  /** See {@link Keeper} for how the executors learn of the end. */
  void sayFarewell() {
    if (!hasShipped.getAndSet(false)) {
      return;
    }
    if (!ServerFeatures.of(transport.version()).releasesSessions()) {
      transport.upload(List.of(marker(Keeper.closedMarker(connection))));
    }
    transport.analyze(
        AnalyzePlanRequest.newBuilder()
            .setSchema(
                AnalyzePlanRequest.Schema.newBuilder().setPlan(Payloads.farewell(connection))));
  }

  boolean hasShipped() {
    return hasShipped.get();
  }

  private static Transport.Artifact marker(String name) {
    return Contents.artifact("classes/" + name, MARK);
  }
}
