package dev.kindling.internal.task;

import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.JavaApis;
import dev.kindling.internal.util.Names;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Why a function failed, in a form that survives the way to the client. That way is the text of a
 * Spark error, which Spark 3.5 cuts at 2,048 characters: so the text holds a short report first,
 * and then the full one.
 *
 * @param codeId the {@link Code#id} of the function
 * @param where the partition or group, in words; empty if there is none
 * @param part the partition or group, for {@link Job.Replay}
 * @param clusterJava the cluster's Java release
 * @param problem what Kindling found wrong; empty if the function threw
 * @param fix what to do about the problem
 * @param chain what the function threw, then its causes
 * @param lastLines the last that the function printed, for a server that has no other way back
 */
public record Failure(
    String codeId,
    String where,
    long part,
    int clusterJava,
    String problem,
    String fix,
    List<Thrown> chain,
    List<String> lastLines) {
  private static final Pattern REPORT = Pattern.compile("<kindling:([A-Za-z0-9+/=]+)>");
  private static final int SHORT_REPORT = 1400;
  private static final int LINE_CHARS = 200;

  /** One exception, with the frames from where it was thrown down to the user's function. */
  public record Thrown(String className, String message, List<StackTraceElement> frames) {}

  /** An error of a function in another language, which goes by that language's name for it. */
  public interface Foreign {
    /** Such as {@code ValueError}. */
    String errorClass();
  }

  static String classOf(Throwable error) {
    return error instanceof Foreign foreign ? foreign.errorClass() : error.getClass().getName();
  }

  static Failure of(Throwable error, Code code, String where, long part) {
    Refusal refusal = error instanceof Refusal own ? own : null;
    if (error instanceof OutOfMemoryError) {
      refusal = Refusal.tooLarge("the executor ran out of memory: " + error.getMessage());
    }
    List<Thrown> chain = new ArrayList<>();
    for (Throwable cause = error;
        refusal == null && cause != null && chain.size() < 6;
        cause = cause.getCause()) {
      chain.add(
          new Thrown(
              classOf(cause),
              Objects.toString(cause.getMessage(), ""),
              Arrays.stream(cause.getStackTrace())
                  .takeWhile(
                      frame -> !frame.getClassName().startsWith("dev.kindling.internal.task."))
                  .toList()));
    }
    return new Failure(
        code.id(),
        where,
        part,
        Runtime.version().feature(),
        refusal == null ? "" : Objects.toString(refusal.getMessage()),
        refusal == null ? "" : refusal.fix(),
        chain,
        List.of());
  }

  /** The same failure, after the function had printed these lines. */
  Failure after(List<String> lines) {
    return new Failure(codeId, where, part, clusterJava, problem, fix, chain, lines);
  }

  /** Fails, before any job starts, if the function uses parts of the JDK that this JVM lacks. */
  public static void checkJavaApis(Code code) {
    List<String> missing = JavaApis.missing(code.javaApis());
    if (!missing.isEmpty()) {
      int here = Runtime.version().feature();
      throw of(
              new Refusal(
                  "the function was compiled for Java "
                      + code.compiledFor()
                      + " and uses what the cluster's Java "
                      + here
                      + " lacks: "
                      + Names.list(missing),
                  "Compile with --release "
                      + here
                      + " and avoid those, build such values in a PerExecutor, or run the cluster on Java "
                      + code.compiledFor()
                      + "."),
              code,
              "",
              0)
          .toException();
    }
  }

  /** The fullest report in the text of a server's error. */
  public static Optional<Failure> find(String text) {
    return REPORT
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .max(Comparator.comparingInt(String::length))
        .flatMap(Failure::decode);
  }

  /**
   * Drops the frames of the exceptions that Spark wrapped round a report, so that it is not cut
   * off.
   */
  public static void bringForward(Throwable error) {
    List<Throwable> chain =
        Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(6).toList();
    if (chain.stream()
        .anyMatch(cause -> REPORT.matcher(String.valueOf(cause.getMessage())).lookingAt())) {
      chain.forEach(cause -> cause.setStackTrace(new StackTraceElement[0]));
    }
  }

  RuntimeException toException() {
    String full = encode(8000, 64, lastLines.size());
    String brief = full;
    // The error itself matters more than the lines before it, so those give way first.
    for (int lines = lastLines.size() / 2; brief.length() > SHORT_REPORT && lines > 0; lines /= 2) {
      brief = encode(8000, 64, lines);
    }
    for (int cut = 1; brief.length() > SHORT_REPORT && cut < 256; cut *= 2) {
      brief = encode(2000 / cut, Math.max(2, 16 / cut), Math.min(lastLines.size(), 3 / cut));
    }
    String summary = chain.isEmpty() ? problem : chain.get(0).className();
    return new IllegalStateException(
        brief + (brief.equals(full) ? "" : full) + " " + summary + " in " + where);
  }

  private String encode(int textLimit, int frameLimit, int lineCount) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(bytes))) {
      out.writeUTF(codeId);
      out.writeUTF(cut(where, textLimit));
      out.writeLong(part);
      out.writeInt(clusterJava);
      out.writeUTF(cut(problem, textLimit));
      out.writeUTF(cut(fix, textLimit));
      out.writeInt(chain.size());
      for (Thrown thrown : chain) {
        out.writeUTF(thrown.className());
        out.writeUTF(cut(thrown.message(), textLimit));
        // The last frames are the user's own, so they stay however deep a library was.
        List<StackTraceElement> frames = new ArrayList<>(thrown.frames());
        if (frames.size() > frameLimit) {
          frames.subList(frameLimit / 2, frames.size() - frameLimit / 2).clear();
        }
        out.writeInt(frames.size());
        for (StackTraceElement frame : frames) {
          out.writeUTF(frame.getClassName());
          out.writeUTF(frame.getMethodName());
          out.writeUTF(Objects.toString(frame.getFileName(), "Unknown Source"));
          out.writeInt(frame.getLineNumber());
        }
      }
      out.writeInt(lineCount);
      for (String line : lastLines.subList(lastLines.size() - lineCount, lastLines.size())) {
        out.writeUTF(cut(line, LINE_CHARS));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "<kindling:" + Base64.getEncoder().encodeToString(bytes.toByteArray()) + ">";
  }

  private static String cut(String text, int limit) {
    return text.length() <= limit ? text : text.substring(0, limit) + "...";
  }

  private static Optional<Failure> decode(String report) {
    try (DataInputStream in =
        new DataInputStream(
            new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(report))))) {
      Failure failure =
          new Failure(
              in.readUTF(),
              in.readUTF(),
              in.readLong(),
              in.readInt(),
              in.readUTF(),
              in.readUTF(),
              new ArrayList<>(),
              new ArrayList<>());
      for (int causes = in.readInt(); causes > 0; causes--) {
        Thrown thrown = new Thrown(in.readUTF(), in.readUTF(), new ArrayList<>());
        for (int frames = in.readInt(); frames > 0; frames--) {
          thrown
              .frames()
              .add(new StackTraceElement(in.readUTF(), in.readUTF(), in.readUTF(), in.readInt()));
        }
        failure.chain().add(thrown);
      }
      for (int lines = in.readInt(); lines > 0; lines--) {
        failure.lastLines().add(in.readUTF());
      }
      return Optional.of(failure);
    } catch (IOException | IllegalArgumentException e) {
      // The user's data, quoted in another error, only looked like a report.
      return Optional.empty();
    }
  }
}
