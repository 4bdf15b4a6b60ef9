package dev.kindling.internal.loader;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The copies of one function. A function that can change none of its values has one copy, which all
 * tasks use. Any other has one for each task that runs at the same time. Thread-safe.
 */
final class CopyPool {
  private final Code code;
  private final Linker linker;
  private final Deque<FunctionCopy> idle = new ArrayDeque<>();
  private final Object making = new Object();
  private final AtomicInteger users = new AtomicInteger();

  CopyPool(Code code, Linker linker) {
    this.code = code;
    this.linker = linker;
  }

  /** Code of one key has one pool. Copies that may have changed serve only their own shipment. */
  static String key(Code code) {
    return isWritable(code) ? code.id() : code.main().key() + code.function().blob().hash();
  }

  private static boolean isWritable(Code code) {
    return code.main().statics().writable() || code.function().writable();
  }

  Code code() {
    return code;
  }

  /** The number of tasks that hold a copy or are about to. */
  AtomicInteger users() {
    return users;
  }

  FunctionCopy take() throws IOException, ReflectiveOperationException {
    if (isWritable(code)) {
      FunctionCopy copy = poll();
      return copy != null ? copy : linker.copy();
    }
    synchronized (making) {
      FunctionCopy copy = poll();
      copy = copy != null ? copy : linker.copy();
      add(copy);
      return copy;
    }
  }

  void giveBack(FunctionCopy copy) {
    if (isWritable(code)) {
      add(copy);
    }
  }

  private synchronized @Nullable FunctionCopy poll() {
    return idle.poll();
  }

  private synchronized void add(FunctionCopy copy) {
    idle.push(copy);
  }

  /** About how many bytes its idle copies take. */
  synchronized long weight() {
    return Math.max(1, idle.size())
        * (code.main().statics().blob().size() + code.function().blob().size());
  }
}
