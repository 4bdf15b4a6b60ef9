package dev.kindling.internal.report;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one function said in one attempt of one task. It travels as bytes, since the driver reads a
 * task's result without the session's classes.
 *
 * @param miscounted why the counters are not exact; empty if they are
 * @param printed how many lines there were, with those that were dropped
 */
public record Report(
    Origin origin,
    Work work,
    Map<String, Long> counters,
    String miscounted,
    long printed,
    List<PartLines> parts) {
  /**
   * Which work a task did, in terms that are equal when Spark does the same work again.
   *
   * @param step the function's step in the user's pipeline
   * @param pass one way of cutting the step's input into tasks. A plan that holds the step twice
   *     has two, and so may one that samples some partitions again.
   * @param slot the share of the input, within that pass
   * @param mayRepeat whether other slots of the pass may hold the same share
   */
  public record Origin(String step, String pass, String slot, boolean mayRepeat) {}

  /**
   * How far a task came.
   *
   * @param partsEnded how many parts ran to their end; a limit may stop a task that succeeds
   * @param groupIds the sum of the ids of the groups that it began
   */
  public record Work(boolean succeeded, long partsEnded, boolean grouped, long groupIds) {}

  /** Consecutive lines of one part, and whether that part ran to its end. */
  public record PartLines(long id, String label, boolean ended, List<Line> lines) {}

  public record Line(Channel channel, String text) {}

  /** Whether its lines matter more than those of a task that went well. */
  public boolean isUrgent() {
    return !work.succeeded()
        || parts.stream()
            .flatMap(part -> part.lines().stream())
            .anyMatch(line -> line.channel() == Channel.WARNING);
  }

  public Report withoutLines() {
    return new Report(origin, work, counters, miscounted, printed, List.of());
  }

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(origin.step());
      out.writeUTF(origin.pass());
      out.writeUTF(origin.slot());
      out.writeBoolean(origin.mayRepeat());
      out.writeBoolean(work.succeeded());
      out.writeLong(work.partsEnded());
      out.writeBoolean(work.grouped());
      out.writeLong(work.groupIds());
      out.writeInt(counters.size());
      for (Map.Entry<String, Long> counter : counters.entrySet()) {
        out.writeUTF(counter.getKey());
        out.writeLong(counter.getValue());
      }
      out.writeUTF(miscounted);
      out.writeLong(printed);
      out.writeInt(parts.size());
      for (PartLines part : parts) {
        out.writeLong(part.id());
        out.writeUTF(part.label());
        out.writeBoolean(part.ended());
        out.writeInt(part.lines().size());
        for (Line line : part.lines()) {
          out.writeUTF(line.channel().name());
          out.writeUTF(line.text());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Report decode(byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      Origin origin = new Origin(in.readUTF(), in.readUTF(), in.readUTF(), in.readBoolean());
      Work work = new Work(in.readBoolean(), in.readLong(), in.readBoolean(), in.readLong());
      Map<String, Long> counters = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        counters.put(in.readUTF(), in.readLong());
      }
      String miscounted = in.readUTF();
      long printed = in.readLong();
      List<PartLines> parts = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        PartLines part =
            new PartLines(in.readLong(), in.readUTF(), in.readBoolean(), new ArrayList<>());
        for (int lines = in.readInt(); lines > 0; lines--) {
          part.lines().add(new Line(Channel.valueOf(in.readUTF()), in.readUTF()));
        }
        parts.add(part);
      }
      return new Report(origin, work, counters, miscounted, printed, parts);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
