package dev.kindling.it.support;

import dev.kindling.local.LocalSpark;
import java.io.IOException;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** A TCP proxy in front of a real server that breaks a connection at a chosen byte. */
public final class FaultProxy extends Pipes {
  public enum Fault {
    CLOSE,
    RESET,
    SILENCE
  }

  private record Trap(Fault fault, boolean upward, AtomicLong bytesLeft) {}

  private final Queue<Trap> traps = new ConcurrentLinkedQueue<>();
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong received = new AtomicLong();
  private final String token;
  private volatile int target;

  public FaultProxy(LocalSpark server) throws IOException {
    super(loopback());
    token = Servers.token(server);
    target = Servers.port(server);
  }

  public String url() {
    return "sc://127.0.0.1:" + port() + "/;token=" + token;
  }

  /** Sends new connections to another server. */
  public void redirect(LocalSpark server) {
    target = Servers.port(server);
  }

  /**
   * Springs a fault after some more bytes have gone to the server, or come from it. They count from
   * when the faults before it have sprung.
   */
  public void arm(Fault fault, boolean upward, long afterBytes) {
    traps.add(new Trap(fault, upward, new AtomicLong(afterBytes)));
  }

  /** Removes the faults that have not sprung, and gives their number. */
  public int disarm() {
    int left = 0;
    while (traps.poll() != null) {
      left++;
    }
    return left;
  }

  public long takeBytesSent() {
    return sent.getAndSet(0);
  }

  public long takeBytesReceived() {
    return received.getAndSet(0);
  }

  @Override
  protected void serve(Socket client) throws IOException {
    Socket upstream = dial(target);
    AtomicBoolean silent = new AtomicBoolean();
    join(
        client,
        upstream,
        count -> pass(true, count, silent, client, upstream),
        count -> pass(false, count, silent, client, upstream));
  }

  private int pass(boolean upward, int count, AtomicBoolean silent, Socket client, Socket upstream)
      throws IOException {
    if (silent.get()) {
      return 0;
    }
    (upward ? sent : received).addAndGet(count);
    Trap armed = traps.peek();
    long left =
        armed == null || armed.upward() != upward ? count : armed.bytesLeft().getAndAdd(-count);
    if (left >= count || !traps.remove(armed)) {
      return count;
    }
    if (armed.fault() == Fault.SILENCE) {
      silent.set(true);
      return (int) left;
    }
    client.setSoLinger(armed.fault() == Fault.RESET, 0);
    client.close();
    upstream.close();
    return 0;
  }
}
