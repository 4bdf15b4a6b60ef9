package dev.kindling.internal.transport;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Time that passes only when somebody waits. Tasks run in the thread that waits. */
final class FakeScheduler implements Scheduler {
  private record Event(long at, long order, Runnable task) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private long now;
  private long count;

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void await(Object monitor, long nanos) {
    if (events.isEmpty() || events.peek().at() > now + nanos) {
      now += nanos;
      return;
    }
    Event next = events.remove();
    now = Math.max(now, next.at());
    next.task().run();
  }

  void pass(Duration time) {
    long end = now + time.toNanos();
    while (now < end) {
      await(this, end - now);
    }
  }

  Duration elapsed() {
    return since(0);
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    Event event = new Event(now + delay.toNanos(), count++, task);
    events.add(event);
    return () -> events.remove(event);
  }

  @Override
  public void close() {}
}
