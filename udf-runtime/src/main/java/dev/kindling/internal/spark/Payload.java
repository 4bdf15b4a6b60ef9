package dev.kindling.internal.spark;

import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;

/**
 * What the client sends as a Scala UDF. The server deserializes it expecting its own {@code
 * UdfPacket}, and gets one: built there, from the server's classes, so no version has to match.
 */
public abstract sealed class Payload implements Serializable {
  private static final long serialVersionUID = 1;

  public static Payload of(Job job) {
    return new OfJob(job);
  }

  public static Payload intakeOf(Job.OfTable job) {
    return new OfIntake(job.name(), job.input());
  }

  /** A filter on one long column that, as the server reads it, frees a connection's code there. */
  public static Payload farewell(String connection) {
    return new Farewell(connection);
  }

  abstract Object packet() throws ReflectiveOperationException;

  final Object readResolve() throws ObjectStreamException {
    try {
      return packet();
    } catch (ReflectiveOperationException e) {
      throw new InvalidObjectException(
          "this server builds functions in a way that Kindling does not know: " + e);
    }
  }

  private static final class OfJob extends Payload {
    private static final long serialVersionUID = 1;
    private final Job job;

    OfJob(Job job) {
      this.job = job;
    }

    @Override
    Object packet() throws ReflectiveOperationException {
      if (job instanceof Job.OfFunction function) {
        Failure.checkJavaApis(function.code());
      } else if (job instanceof Job.Call call) {
        Failure.checkJavaApis(call.code());
      }
      return Packets.of(job);
    }
  }

  private static final class Farewell extends Payload {
    private static final long serialVersionUID = 1;
    private final String connection;

    Farewell(String connection) {
      this.connection = connection;
    }

    @Override
    Object packet() throws ReflectiveOperationException {
      Keeper.release(connection);
      return Packets.passingAll(connection, Schema.parse("id long"));
    }
  }

  private static final class OfIntake extends Payload {
    private static final long serialVersionUID = 1;
    private final String step;
    private final Schema input;

    OfIntake(String step, Schema input) {
      this.step = step;
      this.input = input;
    }

    @Override
    Object packet() throws ReflectiveOperationException {
      return Packets.ofIntake(step, input);
    }
  }
}
