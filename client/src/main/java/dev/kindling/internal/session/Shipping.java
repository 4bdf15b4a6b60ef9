package dev.kindling.internal.session;

import dev.kindling.FunctionException;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.ship.RowClasses;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.transport.Transport;
import java.io.Serializable;
import java.util.stream.Stream;

/** Sends a session's functions to the server. Thread-safe. */
public final class Shipping {
  private final Transport transport;
  private final Endpoint endpoint;
  private final Extras extras;

  Shipping(Transport transport, Endpoint endpoint, Extras extras) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.extras = extras;
  }

  /** Captures a function as it is now, and uploads what the session lacks of it. */
  public Code ship(String verb, Serializable function) {
    if (endpoint.functionsProblem != null) {
      throw new FunctionException(verb + ": " + endpoint.functionsProblem);
    }
    Shipment shipment = Shipment.of(verb, function, extras);
    transport.upload(shipment.artifacts());
    return shipment.code();
  }

  /** Uploads the classes of the rows that these jobs take and give. */
  void prepare(Stream<Job.OfTable> jobs) {
    transport.upload(jobs.flatMap(RowClasses::of).toList());
  }

  /** Ends the session, with all that it holds on the server. */
  void close() {
    transport.close();
  }
}
