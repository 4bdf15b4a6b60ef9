package dev.kindling.internal.transport;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Proxies;
import dev.kindling.internal.connect.Tls;
import io.grpc.ConnectivityState;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.ManagedChannel;
import io.grpc.ProxiedSocketAddress;
import io.grpc.okhttp.OkHttpChannelBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A channel over the network, and the threads that serve it. */
final class SocketConnection implements GrpcChannel.Connection {
  private static final Duration CONNECT_TIME = Duration.ofSeconds(4);

  /**
   * Under the 10 MB that the server keeps for a reattach, so that what is in flight is never lost.
   */
  private static final int WINDOW_BYTES = 4 << 20;

  /** Left to itself, this transport would offer only TLS 1.2. */
  private static final String[] TLS_VERSIONS = {"TLSv1.3", "TLSv1.2"};

  /** Those that HTTP/2 allows. */
  private static final String[] CIPHERS = {
    "TLS_AES_128_GCM_SHA256",
    "TLS_AES_256_GCM_SHA384",
    "TLS_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256"
  };

  private final Endpoint endpoint;
  private final Sockets sockets = new Sockets(CONNECT_TIME);
  private final ExecutorService threads;
  private final ManagedChannel channel;
  private volatile boolean broken;

  SocketConnection(Endpoint endpoint) {
    this.endpoint = endpoint;
    threads = Executors.newCachedThreadPool(this::newThread);
    OkHttpChannelBuilder builder =
        OkHttpChannelBuilder.forTarget(
                "dns:///" + endpoint.toString().replace("[", "%5B").replace("]", "%5D"))
            .socketFactory(sockets)
            .transportExecutor(threads)
            .directExecutor()
            .offloadExecutor(threads)
            .disableRetry()
            .disableServiceConfigLookUp()
            .proxyDetector(this::viaProxy)
            .flowControlWindow(WINDOW_BYTES)
            .maxInboundMessageSize(endpoint.maxMessageBytes)
            .maxInboundMetadataSize(1 << 20);
    secure(builder);
    if (endpoint.keepalive != null) {
      builder
          .keepAliveTime(endpoint.keepalive.intervalMillis(), TimeUnit.MILLISECONDS)
          .keepAliveTimeout(endpoint.keepalive.timeoutMillis(), TimeUnit.MILLISECONDS)
          .keepAliveWithoutCalls(endpoint.keepalive.withoutCalls());
    }
    channel = builder.build();
    channel.getState(true);
  }

  private void secure(OkHttpChannelBuilder builder) {
    if (!endpoint.tls) {
      builder.usePlaintext();
      return;
    }
    builder.tlsConnectionSpec(TLS_VERSIONS, CIPHERS);
    if (endpoint.trustedCertificates != null) {
      builder.sslSocketFactory(Tls.context(endpoint.trustedCertificates).getSocketFactory());
    }
  }

  private @Nullable ProxiedSocketAddress viaProxy(SocketAddress target) throws IOException {
    URI proxy = endpoint.proxy;
    if (proxy == null) {
      return null;
    }
    var address =
        HttpConnectProxiedSocketAddress.newBuilder()
            .setTargetAddress((InetSocketAddress) target)
            .setProxyAddress(
                new InetSocketAddress(InetAddress.getByName(proxy.getHost()), proxy.getPort()));
    Proxies.login(proxy)
        .ifPresent(login -> address.setUsername(login.getKey()).setPassword(login.getValue()));
    return address.build();
  }

  /** An error that ends a thread, as a full heap may, leaves gRPC's work half done. */
  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "kindling-io");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(
        (ended, error) -> {
          broken = true;
          LoggerFactory.getLogger("dev.kindling").debug("An I/O thread has ended", error);
        });
    return thread;
  }

  @Override
  public ManagedChannel channel() {
    return channel;
  }

  @Override
  public boolean isBroken() {
    return broken;
  }

  @Override
  public boolean awaitFirstContact() throws InterruptedException {
    long deadline = System.nanoTime() + CONNECT_TIME.toNanos();
    for (var state = channel.getState(true);
        state == ConnectivityState.CONNECTING || state == ConnectivityState.IDLE;
        state = channel.getState(true)) {
      CountDownLatch changed = new CountDownLatch(1);
      channel.notifyWhenStateChanged(state, changed::countDown);
      if (!changed.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        throw new ConnectionException(
            Reason.NETWORK,
            "connect: "
                + endpoint.description
                + " did not answer in "
                + CONNECT_TIME.toSeconds()
                + " s. Check the host and port, and any VPN, proxy or firewall.");
      }
    }
    return channel.getState(false) == ConnectivityState.READY;
  }

  @Override
  public void close() {
    boolean served = !broken;
    broken = true;
    if (served) {
      channel.shutdownNow();
    }
    // This ends a read, a write or a handshake that waits for a silent peer.
    sockets.close();
    boolean interrupted = Thread.interrupted();
    try {
      channel.awaitTermination(served ? 2 : 0, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    threads.shutdownNow();
    boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, 2, TimeUnit.SECONDS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
