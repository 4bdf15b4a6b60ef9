package dev.kindling.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.StructVector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lines, warnings and counts of one group or partition. Any thread may call it, for as
 * long as the task runs.
 */
public final class PartLog {
  private static final int LABEL_CHARS = 200;

  /** What the cells of this part's threads hold; see {@link OutputRouter}. */
  final AtomicReference<@Nullable BiConsumer<byte[], String>> binding =
      new AtomicReference<>(this::capture);

  final long id;
  private final TaskLog task;
  private final @Nullable StructVector key;
  private @Nullable Map<Stream, LineSplitter> streams;
  private @Nullable Label label;
  private boolean ended;

  /** {@code helper} is null for the task's own thread. */
  private record Stream(@Nullable Thread helper, Channel channel) {}

  /**
   * What a kept line knows of its part. It does not hold the key, which is a view of a whole batch.
   */
  static final class Label {
    final long id;
    final String text;
    boolean ended;

    Label(long id, String text, boolean ended) {
      this.id = id;
      this.text = text;
      this.ended = ended;
    }
  }

  PartLog(TaskLog task, long id, @Nullable StructVector key) {
    this.task = task;
    this.id = id;
    this.key = key;
  }

  /** Adds whole lines. */
  public void print(Channel channel, String text) {
    synchronized (task) {
      LineSplitter splitter = new LineSplitter(line -> task.add(label(), channel, line, null));
      splitter.write((text.endsWith("\n") ? text : text + "\n").getBytes(UTF_8));
    }
  }

  public void warn(String text) {
    print(Channel.WARNING, text);
  }

  public void count(String name, long amount) {
    task.count(name, amount);
  }

  boolean isGroup() {
    return key != null;
  }

  private void capture(byte[] bytes, String channel) {
    Thread thread = Thread.currentThread();
    if (isInCommonPool(thread)) {
      // Whichever task first needs such a thread starts it, and then it works for all users.
      return;
    }
    synchronized (task) {
      if (streams == null) {
        streams = new LinkedHashMap<>();
      }
      streams
          .computeIfAbsent(
              new Stream(task.runsOn(thread) ? null : thread, Channel.valueOf(channel)),
              stream ->
                  new LineSplitter(
                      line -> task.add(label(), stream.channel(), line, stream.helper())))
          .write(bytes);
    }
  }

  @SuppressWarnings("ReferenceEquality") // There is one common pool.
  private static boolean isInCommonPool(Thread thread) {
    return thread instanceof ForkJoinWorkerThread worker
        && worker.getPool() == ForkJoinPool.commonPool();
  }

  /** The caller holds the task's lock. */
  Label label() {
    if (label == null) {
      String text = key == null ? task.name() : "group " + ValueText.fields(key.rows().get(0));
      label =
          new Label(
              id,
              text.length() > LABEL_CHARS ? text.substring(0, LABEL_CHARS) + "..." : text,
              ended);
    }
    return label;
  }

  /** Takes the lines that were begun and not ended. The caller holds the task's lock. */
  void flush() {
    if (streams != null) {
      streams.values().forEach(LineSplitter::finish);
    }
  }

  /** Stops listening to this part's threads. The caller holds the task's lock. */
  void close(boolean ranToItsEnd) {
    binding.lazySet(null);
    flush();
    ended = ranToItsEnd;
    if (label != null) {
      label.ended = ranToItsEnd;
    }
  }
}
