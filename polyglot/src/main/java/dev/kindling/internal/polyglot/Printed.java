package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a worker prints, line by line. The worker writes a mark after each call, so lines go to the
 * group that printed them although the worker runs ahead. This never waits, and needs no thread.
 */
final class Printed {
  private static final String MARK = "\036\037";
  private static final int LONGEST_LINE = 1 << 20;

  /** An R that crashes prints its calls. From this one outwards they are the worker's own. */
  private static final Pattern OWN_CALLS = Pattern.compile(" *\\d+: invoke\\(first, second, key.*");

  private static final int KEPT_LINES = 8;

  private final InputStream in;
  private final Consumer<String> lines;
  private final byte[] buffer = new byte[1 << 16];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Deque<String> last = new ArrayDeque<>();
  private int position;
  private int limit;
  private boolean atMark;
  private boolean inOwnCalls;

  Printed(InputStream in, Consumer<String> lines) {
    this.in = in;
    this.lines = lines;
  }

  /** Passes on what this call has printed so far, and tells whether there was any. */
  boolean drain() throws IOException {
    boolean any = false;
    // The pipe holds at most two buffers' worth. More than that comes from a writer that may never
    // stop.
    for (int fills = 0; !atMark && (position < limit || (fills++ < 32 && fill())); ) {
      any = true;
      byte next = buffer[position++];
      if (next != '\n') {
        line.write(next);
      }
      if (next == '\n' || line.size() == LONGEST_LINE) {
        endLine();
      }
    }
    return any;
  }

  /** Passes on the rest of this call's lines, and goes on to the next call's. */
  void endCall() throws IOException {
    finish();
    atMark = false;
  }

  /** Passes on all that this call has printed, even a line that has no end. */
  void finish() throws IOException {
    drain();
    if (line.size() > 0) {
      endLine();
    }
  }

  /** The last few lines, each on an indented line of its own. */
  String tail() {
    return last.stream().map(text -> "\n  " + text).collect(Collectors.joining());
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = in.available() == 0 ? 0 : Math.max(0, in.read(buffer));
    return limit > 0;
  }

  private void endLine() {
    String text = line.toString(UTF_8);
    line.reset();
    text = text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
    atMark = text.endsWith(MARK);
    text = atMark ? text.substring(0, text.length() - MARK.length()) : text;
    inOwnCalls = !atMark && (inOwnCalls || OWN_CALLS.matcher(text).matches());
    if (!inOwnCalls && (!atMark || !text.isEmpty())) {
      lines.accept(text);
      last.add(text);
    }
    while (last.size() > (atMark ? 0 : KEPT_LINES)) {
      last.remove();
    }
  }
}
