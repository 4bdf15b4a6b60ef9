package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.task.Refusal;
import dev.kindling.polyglot.ScriptException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An interpreter with its channel. Every wait on the channel also passes on what the interpreter
 * prints, and ends if the interpreter does or the caller is cancelled.
 */
final class WorkerProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration EXIT_WAIT = Duration.ofSeconds(5);
  private static final long POLL_MILLIS = 20;

  private final Language language;
  private final Secrets secrets;
  private final ChildProcess process;
  private final Printed printed;
  private @Nullable Channel channel;
  private BooleanSupplier cancelled;
  private boolean seenDead;

  private WorkerProcess(
      Language language, Secrets secrets, ChildProcess process, BooleanSupplier cancelled) {
    this.language = language;
    this.secrets = secrets;
    this.process = process;
    this.cancelled = cancelled;
    this.printed = new Printed(process.output(), line -> System.err.println(secrets.mask(line)));
  }

  /**
   * Starts an interpreter in a folder of {@link ChildProcess#newFolder}, and waits for it to call.
   */
  static WorkerProcess start(
      Language language,
      List<String> interpreter,
      Path folder,
      Secrets secrets,
      BooleanSupplier cancelled)
      throws IOException, InterruptedException {
    String token = UUID.randomUUID().toString();
    try (ServerSocketChannel server = Channel.listen()) {
      Map<String, String> variables =
          Map.of(
              "KINDLING_PORT",
              Integer.toString(server.socket().getLocalPort()),
              "KINDLING_TOKEN",
              token);
      WorkerProcess worker =
          new WorkerProcess(
              language,
              secrets,
              ChildProcess.start(
                  language, interpreter, folder, language.worker, List.of(), variables),
              cancelled);
      long deadline = System.nanoTime() + START_LIMIT.toNanos();
      try {
        worker.channel =
            Channel.accept(server, token.getBytes(UTF_8), () -> worker.watchUntil(deadline));
        return worker;
      } catch (IOException e) {
        worker.requireNotCancelled();
        throw Refusal.ofQuery(
            "`"
                + String.join(" ", interpreter)
                + "` did not start as "
                + language.title
                + (worker.process.isAlive()
                    ? " within " + START_LIMIT.toMinutes() + " minutes"
                    : "")
                + worker.lastWords(),
            "The interpreter must run a file of "
                + language.title
                + " that is given as its last argument.");
      } finally {
        if (worker.channel == null) {
          worker.close();
        }
      }
    }
  }

  Channel channel() {
    return Objects.requireNonNull(channel);
  }

  void serve(BooleanSupplier callerCancelled) {
    cancelled = callerCancelled;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void endCall() throws IOException {
    printed.endCall();
  }

  private long watchUntil(long deadline) throws IOException {
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException();
    }
    // The channel is read once more after the end, for what was sent just before it.
    if (seenDead || (channel == null && System.nanoTime() > deadline)) {
      throw new EOFException();
    }
    seenDead = !process.isAlive();
    return printed.drain() || seenDead ? 1 : POLL_MILLIS;
  }

  private void requireNotCancelled() throws InterruptedException {
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new InterruptedException("the " + language.title + " function was cancelled");
    }
  }

  /** Why the channel has failed. */
  ScriptException ended() throws InterruptedException {
    requireNotCancelled();
    process.awaitEnd(EXIT_WAIT);
    return new ScriptException(
        "WorkerEnded", language.title + " " + process.ending(language) + lastWords());
  }

  private String lastWords() {
    try {
      printed.finish();
    } catch (IOException closed) {
      // What was read before still tells the most.
    }
    return secrets.mask(printed.tail());
  }

  @Override
  public void close() {
    process.close();
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
