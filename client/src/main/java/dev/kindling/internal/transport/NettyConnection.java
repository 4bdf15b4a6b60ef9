package dev.kindling.internal.transport;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Proxies;
import dev.kindling.internal.connect.Tls;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ProxiedSocketAddress;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A channel over the network, and the threads that serve it. */
final class NettyConnection implements GrpcChannel.Connection {
  private static final Duration CONNECT_TIME = Duration.ofSeconds(4);

  /**
   * Under the 10 MB that the server keeps for a reattach, so that what is in flight is never lost.
   */
  private static final int WINDOW_BYTES = 4 << 20;

  private final Endpoint endpoint;
  private final EventLoopGroup loop;
  private final ExecutorService lookups;
  private final ManagedChannel channel;
  private volatile boolean broken;

  @SuppressWarnings(
      "deprecation") // Its successor is missing from the older gRPC that a user may pin.
  NettyConnection(Endpoint endpoint) {
    this.endpoint = endpoint;
    ChannelCredentials security = security(endpoint);
    ThreadFactory threads =
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat("kindling-io-%d").build();
    loop = new NioEventLoopGroup(1, (ThreadFactory) work -> threads.newThread(() -> serve(work)));
    lookups = Executors.newCachedThreadPool(threads);
    NettyChannelBuilder builder =
        NettyChannelBuilder.forTarget(
                "dns:///" + endpoint.toString().replace("[", "%5B").replace("]", "%5D"), security)
            .eventLoopGroup(loop)
            .channelType(NioSocketChannel.class)
            .directExecutor()
            .offloadExecutor(lookups)
            .disableRetry()
            .disableServiceConfigLookUp()
            .proxyDetector(this::viaProxy)
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) CONNECT_TIME.toMillis())
            .flowControlWindow(WINDOW_BYTES)
            .maxInboundMessageSize(endpoint.maxMessageBytes)
            .maxInboundMetadataSize(1 << 20);
    if (endpoint.keepalive != null) {
      builder
          .keepAliveTime(endpoint.keepalive.intervalMillis(), TimeUnit.MILLISECONDS)
          .keepAliveTimeout(endpoint.keepalive.timeoutMillis(), TimeUnit.MILLISECONDS)
          .keepAliveWithoutCalls(endpoint.keepalive.withoutCalls());
    }
    channel = builder.build();
    channel.getState(true);
  }

  private static ChannelCredentials security(Endpoint endpoint) {
    if (!endpoint.tls) {
      return InsecureChannelCredentials.create();
    }
    return endpoint.trustedCertificates == null
        ? TlsChannelCredentials.create()
        : TlsChannelCredentials.newBuilder()
            .trustManager(Tls.trusting(endpoint.trustedCertificates))
            .build();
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

  /** Netty does not replace a thread that an error has ended, as a full heap may. */
  private void serve(Runnable work) {
    try {
      work.run();
    } finally {
      broken = true;
    }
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
  @SuppressWarnings("FutureReturnValueIgnored") // The loop's end is awaited below.
  public void close() {
    boolean served = !broken;
    broken = true;
    lookups.shutdownNow();
    if (!served) {
      return;
    }
    channel.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      channel.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(loop, 2, TimeUnit.SECONDS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
