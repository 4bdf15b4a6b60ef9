package dev.kindling.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Gives a copy of what a thread prints, or logs through java.util.logging, to the function call
 * that the thread is working for. The executor's own log still gets everything.
 *
 * <p>A JVM has one router, which stays for good, because libraries keep the streams that they find.
 * Spark loads this class anew for each session, so the later copies find the first one's router and
 * speak to it in JDK types. Each thread has a <em>cell</em>: an array whose one element is null or
 * an {@code AtomicReference} to a sink of bytes and their {@link Channel}'s name. A new thread
 * starts with its parent's reference, which is emptied when the call ends.
 */
public final class OutputRouter {
  private static final String STDOUT = Channel.STDOUT.name();
  private static final String STDERR = Channel.STDERR.name();
  private static final String LOGGER = Channel.LOGGER.name();
  private static final ThreadLocal<@Nullable Object[]> CELLS = findOrInstall();

  private OutputRouter() {}

  /** The calling thread's cell. */
  static @Nullable Object[] cell() {
    return CELLS.get();
  }

  /** Keeps the calling thread's output from every function, until the result is run. */
  public static Runnable suspend() {
    @Nullable Object[] cell = cell();
    Object binding = cell[0];
    cell[0] = null;
    return () -> cell[0] = binding;
  }

  /** Records a message of a logger that has no other way into the executor's log. */
  public static void log(String level, String logger, String message, @Nullable Throwable thrown) {
    String text = format(level, logger, message, thrown);
    route(cell(), text.getBytes(UTF_8), LOGGER);
    Runnable resume = suspend();
    try {
      System.err.print(text);
    } finally {
      resume.run();
    }
  }

  private static String format(
      String level, String logger, String message, @Nullable Throwable thrown) {
    StringWriter text = new StringWriter();
    text.append(level).append(' ').append(logger).append(": ").append(message).append('\n');
    if (thrown != null) {
      thrown.printStackTrace(new PrintWriter(text));
    }
    return text.toString();
  }

  @SuppressWarnings("unchecked") // The class's comment gives the types.
  private static void route(@Nullable Object[] cell, byte[] bytes, String channel) {
    if (cell[0] instanceof AtomicReference<?> binding
        && binding.get() instanceof BiConsumer<?, ?> sink) {
      ((BiConsumer<byte[], String>) sink).accept(bytes, channel);
    }
  }

  @SuppressWarnings({"unchecked", "LockOnNonEnclosingClassLiteral", "ThreadLocalUsage"})
  private static ThreadLocal<@Nullable Object[]> findOrInstall() {
    // The lock must be one that all class loaders share.
    synchronized (PrintStream.class) {
      ThreadLocal<@Nullable Object[]> cells = new Cells();
      try {
        // Asking for the handlers makes the JDK's console handler take the real stderr first.
        Logger root = Logger.getLogger("");
        List<Object> places = new ArrayList<>(Arrays.asList(root.getHandlers()));
        places.add(System.out);
        places.add(System.err);
        for (Object place : places) {
          if (place instanceof Supplier<?> router
              && place.getClass().getName().startsWith(OutputRouter.class.getName())) {
            return (ThreadLocal<@Nullable Object[]>) router.get();
          }
        }
        System.setOut(new RoutedStream(System.out, cells, STDOUT));
        System.setErr(new RoutedStream(System.err, cells, STDERR));
        root.addHandler(new RoutedHandler(cells));
      } catch (SecurityException e) {
        System.getLogger("dev.kindling")
            .log(System.Logger.Level.INFO, "What functions print stays on this server: " + e);
      }
      return cells;
    }
  }

  private static final class Cells extends InheritableThreadLocal<@Nullable Object[]> {
    @Override
    protected @Nullable Object[] initialValue() {
      return new Object[1];
    }

    @Override
    protected @Nullable Object[] childValue(@Nullable Object[] parent) {
      return parent.clone();
    }
  }

  private static final class RoutedStream extends PrintStream implements Supplier<Object> {
    private final Object cells;

    RoutedStream(PrintStream original, ThreadLocal<@Nullable Object[]> cells, String channel) {
      super(new Tee(original, cells, channel), true, UTF_8);
      this.cells = cells;
    }

    @Override
    public Object get() {
      return cells;
    }

    /** A function that closes a writer round this stream must not silence the whole executor. */
    @Override
    public void close() {
      flush();
    }
  }

  private static final class Tee extends OutputStream {
    private final PrintStream original;
    private final ThreadLocal<@Nullable Object[]> cells;
    private final String channel;

    Tee(PrintStream original, ThreadLocal<@Nullable Object[]> cells, String channel) {
      this.original = original;
      this.cells = cells;
      this.channel = channel;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      original.write(bytes, offset, length);
      @Nullable Object[] cell = cells.get();
      if (cell[0] != null) {
        route(cell, Arrays.copyOfRange(bytes, offset, offset + length), channel);
      }
    }

    @Override
    public void flush() {
      original.flush();
    }
  }

  private static final class RoutedHandler extends Handler implements Supplier<Object> {
    private final ThreadLocal<@Nullable Object[]> cells;
    private final Formatter messages = new SimpleFormatter();

    RoutedHandler(ThreadLocal<@Nullable Object[]> cells) {
      this.cells = cells;
    }

    @Override
    public Object get() {
      return cells;
    }

    @Override
    public void publish(LogRecord record) {
      @Nullable Object[] cell = cells.get();
      if (cell[0] != null) {
        String text =
            format(
                record.getLevel().getName(),
                String.valueOf(record.getLoggerName()),
                String.valueOf(messages.formatMessage(record)),
                record.getThrown());
        route(cell, text.getBytes(UTF_8), LOGGER);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
