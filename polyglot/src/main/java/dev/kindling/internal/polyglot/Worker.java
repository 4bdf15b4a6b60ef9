package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.polyglot.ScriptException;
import dev.kindling.udf.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One interpreter with one script loaded. One thread uses it at a time.
 *
 * <p>A request is a count, a length, that many words with a zero byte after each, and then its
 * tables. The first request loads the script. The later ones are {@code parts}, which may hold many
 * groups and gets a reply for each, and {@code stream}, during which the worker asks for each
 * {@code batch} until the {@code end}. A reply is a series of messages, each a kind, a length and a
 * body.
 */
final class Worker implements AutoCloseable {
  private static final int TRACEBACK_LINES = 8;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  /** The kinds of message, numbered from 1. The first and the last two end a reply. */
  private enum Kind {
    DONE,
    FRAME,
    UNNAMED,
    NEXT,
    WARNING,
    FAILED,
    REFUSED
  }

  /** Takes the messages of one reply. */
  interface Caller {
    StructVector read(InputStream result, boolean named) throws IOException;

    @Nullable StructVector nextBatch();

    void warn(String text);
  }

  private final Script script;
  private final Secrets secrets;
  private final WorkerProcess process;
  private final Channel channel;
  private final Codec codec;
  private int unanswered;
  private int asked;
  private long firstAnsweredAt;

  private Worker(Script script, Secrets secrets, WorkerProcess process) {
    this.script = script;
    this.secrets = secrets;
    this.process = process;
    this.channel = process.channel();
    this.codec = Codec.of(script.language, channel.out);
  }

  /** Starts a worker and runs the script's top-level code, whose warnings go to the part. */
  static Worker start(Script script, Part part, BooleanSupplier cancelled)
      throws IOException, InterruptedException {
    List<String> interpreter = ChildProcess.locate(script.language, script.command, Machine.name());
    String packages = PackageFolders.unpack(script.packages);
    Path folder = ChildProcess.newFolder();
    Worker worker = null;
    try {
      Folders.write(folder.resolve("script"), script.sources.files());
      Secrets secrets = new Secrets(script.values);
      worker =
          new Worker(
              script,
              secrets,
              WorkerProcess.start(script.language, interpreter, folder, secrets, cancelled));
      worker.load(folder, packages, part);
      return worker;
    } catch (Throwable e) {
      if (worker != null) {
        worker.close();
      }
      Folders.delete(folder);
      throw e;
    }
  }

  private void load(Path folder, String packages, Part part)
      throws IOException, InterruptedException {
    List<String> names = List.copyOf(script.values.keySet());
    String unmentioned =
        names.stream()
            .filter(name -> !script.sources.mentions(script.language, name))
            .collect(Collectors.joining(","));
    String seed = Integer.toString(new SecureRandom().nextInt(Integer.MAX_VALUE));
    List<String> words =
        new ArrayList<>(List.of(script.sources.main(), script.entry, seed, packages, unmentioned));
    words.addAll(List.of("record", "vector", "list", Integer.toString(names.size())));
    List<Frame> tables =
        new ArrayList<>(List.of(Frame.of(Column.of("name", Simple.STRING, names))));
    for (Map.Entry<String, Value> value : script.values.entrySet()) {
      Path place = folder.resolve("value" + tables.size());
      Folders.write(place, value.getValue().files());
      words.addAll(value.getValue().wordsIn(place));
      tables.addAll(value.getValue().tables());
    }
    send(
        words,
        1,
        () -> {
          for (Frame table : tables) {
            codec.write(Frames.unwrap(table));
          }
        });
    next(
        new Caller() {
          @Override
          public StructVector read(InputStream result, boolean named) {
            throw new IllegalStateException("loading a script gives no rows");
          }

          @Override
          public @Nullable StructVector nextBatch() {
            return null;
          }

          @Override
          public void warn(String text) {
            part.warn(text);
          }
        });
  }

  Script script() {
    return script;
  }

  String mask(String text) {
    return secrets.mask(text);
  }

  Codec codec() {
    return codec;
  }

  /** Whether it is alive and owes no reply. */
  boolean isReady() {
    return unanswered == 0 && process.isAlive();
  }

  void serve(BooleanSupplier cancelled) {
    process.serve(cancelled);
  }

  /** Writes the tables of a request. */
  interface Tables {
    void write() throws IOException;
  }

  /** Sends a request, which gets the given number of replies. */
  void send(List<String> words, int replies, Tables tables) throws InterruptedException {
    unanswered += replies;
    byte[] text = (String.join("\0", words) + "\0").getBytes(UTF_8);
    try {
      channel.out.write(
          ByteBuffer.allocate(8)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putInt(words.size())
              .putInt(text.length)
              .array());
      channel.out.write(text);
      tables.write();
      channel.out.flush();
      asked = unanswered;
    } catch (IOException e) {
      throw process.ended();
    }
  }

  /** The number of replies that have not been read to their end. */
  int unanswered() {
    return unanswered;
  }

  /**
   * The next frame of this reply, or null at its end.
   *
   * @throws ScriptException if the function failed, or the interpreter has ended
   */
  @Nullable StructVector next(Caller caller) throws InterruptedException {
    try {
      letRepliesGather();
      while (true) {
        Kind kind = Kind.values()[channel.readInt() - 1];
        try (InputStream body = channel.take(channel.readInt())) {
          switch (kind) {
            case FRAME, UNNAMED -> {
              return caller.read(body, kind == Kind.FRAME);
            }
            case NEXT -> sendBatch(caller.nextBatch());
            case WARNING -> caller.warn(words(body).get(0));
            case DONE, FAILED, REFUSED -> {
              List<String> words = kind == Kind.DONE ? List.of() : words(body);
              process.endCall();
              if (unanswered == asked) {
                firstAnsweredAt = System.nanoTime();
              }
              unanswered--;
              if (kind == Kind.DONE) {
                return null;
              }
              throw kind == Kind.FAILED ? failure(words) : new Refusal(words.get(0), words.get(1));
            }
          }
        }
      }
    } catch (IOException e) {
      throw process.ended();
    }
  }

  /**
   * Waking for each small reply costs as much as reading it, so this waits for half of the rest.
   * The first reply does not count toward the pace, since the whole request was read before it.
   */
  private void letRepliesGather() throws IOException {
    int timed = asked - unanswered - 1;
    if (unanswered > 4 && timed > 2 && channel.isDrained()) {
      long each = (System.nanoTime() - firstAnsweredAt) / timed;
      LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NANOS, each * unanswered / 2));
    }
  }

  private void sendBatch(@Nullable StructVector batch) throws InterruptedException {
    if (batch == null) {
      send(List.of("end"), 0, () -> {});
    } else {
      send(List.of("batch"), 0, () -> codec.write(batch));
    }
  }

  private List<String> words(InputStream body) throws IOException {
    return Stream.of(new String(body.readAllBytes(), UTF_8).split("\0", -1))
        .map(secrets::mask)
        .toList();
  }

  /** The words are the class, the message, a note, and the name, file and line of each frame. */
  private ScriptException failure(List<String> words) {
    List<String> lines = new ArrayList<>();
    for (int i = 3; i + 2 < words.size(); i += 3) {
      lines.add("at " + words.get(i) + " (" + words.get(i + 1) + ":" + words.get(i + 2) + ")");
    }
    if (lines.size() > TRACEBACK_LINES) {
      lines.subList(TRACEBACK_LINES - 3, lines.size() - 3).clear();
      lines.set(TRACEBACK_LINES - 3, "...");
    }
    lines.addAll(0, words.get(2).lines().toList());
    lines.add(0, words.get(1).strip());
    return new ScriptException(words.get(0), String.join("\n  ", lines));
  }

  @Override
  public void close() {
    process.close();
  }
}
