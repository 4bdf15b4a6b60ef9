package dev.kindling.internal.spark;

import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.List;

/**
 * What the client sends as a Scala UDF. The server deserializes it expecting its own {@code
 * UdfPacket}, and gets one: built there, from the server's classes, so no version has to match.
 */
public abstract sealed class Payload implements Serializable {
  private static final long serialVersionUID = 1;

  /** {@code site} tells apart the calls of one scalar function in one verb. */
  public static Payload of(Job job, int site) {
    return new OfJob(job, site);
  }

  /**
   * A job whose one column, as the server reads it, is named with a page of a query's reports. So
   * they are fetched by asking for a schema, which takes no task slot and starts no operation.
   */
  public static Payload reports(
      String connection, String query, long received, List<String> finished) {
    return new Reports(connection, query, received, finished.toArray(String[]::new));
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
    private final int site;

    OfJob(Job job, int site) {
      this.job = job;
      this.site = site;
    }

    @Override
    Object packet() throws ReflectiveOperationException {
      Code code = null;
      if (job instanceof Job.OfFunction function) {
        code = function.code();
      } else if (job instanceof Job.Call call) {
        code = call.code();
      }
      if (code == null) {
        return Packets.of(job, new Reporter(job.name(), null));
      }
      Failure.checkJavaApis(code);
      return Packets.of(job, new Reporter(job.name() + "#" + site, Mailbox.find()));
    }
  }

  private static final class Reports extends Payload {
    private static final long serialVersionUID = 1;
    private final String connection;
    private final String query;
    private final long received;
    private final String[] finished;

    Reports(String connection, String query, long received, String[] finished) {
      this.connection = connection;
      this.query = query;
      this.received = received;
      this.finished = finished;
    }

    @Override
    Object packet() throws ReflectiveOperationException {
      return Packets.naming(Mailbox.page(connection, query, received, List.of(finished)));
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
      Mailbox.forget(connection);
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
