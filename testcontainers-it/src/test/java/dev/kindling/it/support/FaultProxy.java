package dev.kindling.it.support;

import dev.kindling.local.LocalSpark;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A TCP proxy in front of a real server that breaks a connection at a chosen byte. */
public final class FaultProxy extends Pipes {
  public enum Fault {
    CLOSE,
    RESET,
    SILENCE
  }

  private record Trap(Fault fault, boolean upward, AtomicLong bytesLeft) {}

  private final AtomicReference<Trap> trap = new AtomicReference<>();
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

  /** Springs a fault after some more bytes have gone to the server, or come from it. */
  public void arm(Fault fault, boolean upward, long afterBytes) {
    trap.set(new Trap(fault, upward, new AtomicLong(afterBytes)));
  }

  /** Removes the trap, and says whether it had sprung. */
  public boolean disarm() {
    return trap.getAndSet(null) == null;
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
    Trap armed = trap.get();
    long left =
        armed == null || armed.upward() != upward ? count : armed.bytesLeft().getAndAdd(-count);
    if (left >= count || !trap.compareAndSet(armed, null)) {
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
