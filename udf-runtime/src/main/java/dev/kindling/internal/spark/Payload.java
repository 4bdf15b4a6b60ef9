package dev.kindling.internal.spark;

import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;

/**
 * What the client sends as a Scala UDF. The server deserializes it expecting its own {@code
 * UdfPacket}, and gets one: built there, from the server's classes, so no version has to match.
 */
public final class Payload implements Serializable {
  private static final long serialVersionUID = 1;

  private final Job job;

  public Payload(Job job) {
    this.job = job;
  }

  private Object readResolve() throws ObjectStreamException {
    if (job instanceof Job.OfFunction function) {
      Failure.checkJavaApis(function.code());
    } else if (job instanceof Job.Call call) {
      Failure.checkJavaApis(call.code());
    }
    try {
      return Packets.of(job);
    } catch (ReflectiveOperationException e) {
      throw new InvalidObjectException(
          "this server builds functions in a way that Kindling does not know: " + e);
    }
  }
}
