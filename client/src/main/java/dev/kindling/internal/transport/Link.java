package dev.kindling.internal.transport;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Proxies;
import dev.kindling.internal.connect.Tls;
import dev.kindling.internal.util.TablePrinter;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ProxiedSocketAddress;
import io.grpc.Status;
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
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The gRPC channel to an endpoint, with the threads that serve it and the headers of each call. */
final class Link implements AutoCloseable {
  private static final Duration CONNECT_TIME = Duration.ofSeconds(4);

  /**
   * Under the 10 MB that the server keeps for a reattach, so that what is in flight is never lost.
   */
  private static final int WINDOW_BYTES = 4 << 20;

  private final Endpoint endpoint;
  private final EventLoopGroup loop;
  private final ExecutorService lookups;
  private final ManagedChannel channel;
  private final Deque<String> recentTokens = new ConcurrentLinkedDeque<>();

  @SuppressWarnings(
      "deprecation") // Its successor is missing from the older gRPC that a user may pin.
  Link(Endpoint endpoint) {
    this.endpoint = endpoint;
    ChannelCredentials security = security(endpoint);
    ThreadFactory threads =
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat("kindling-io-%d").build();
    loop = new NioEventLoopGroup(1, threads);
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

  /**
   * Waits until the first connection stands or has failed; an address that says nothing is an
   * error.
   */
  void awaitFirstContact() throws InterruptedException {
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
  }

  /** The headers for one call, with credentials as fresh as their source has them. */
  Metadata headers() {
    Metadata metadata = new Metadata();
    endpoint.headers.forEach((name, value) -> put(metadata, name, value));
    credentials()
        .forEach(
            (name, value) -> {
              put(metadata, name, value);
              remember(value.substring(value.indexOf(' ') + 1));
            });
    return metadata;
  }

  /** A token service that cannot be reached is tried again like a server that cannot. */
  private Map<String, String> credentials() {
    try {
      return endpoint.credentials.get();
    } catch (ConnectionException e) {
      throw e.reason() == Reason.NETWORK
          ? Status.UNAVAILABLE.withDescription(e.getMessage()).asRuntimeException()
          : e;
    }
  }

  private static void put(Metadata metadata, String name, String value) {
    // gRPC would log such a value, and send the call without it.
    if (!name.matches("[A-Za-z0-9_.-]+(?<!-bin)")
        || !CharMatcher.inRange(' ', '~').matchesAllOf(value)) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: the header "
              + TablePrinter.escape(name)
              + " has a line break or another character that HTTP does not allow.");
    }
    metadata.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value);
  }

  private void remember(String token) {
    if (token.length() >= 6 && !recentTokens.contains(token)) {
      recentTokens.addFirst(token);
      if (recentTokens.size() > 16) {
        recentTokens.removeLast();
      }
    }
  }

  /** A server's text without any token that it echoes. */
  String redact(String text) {
    String clean = text;
    for (String token : recentTokens) {
      clean = clean.replace(token, "***");
    }
    return clean;
  }

  <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
    return channel.newCall(method, options);
  }

  /** Makes later calls use a new connection, since this one may be dead without knowing it. */
  void abandonConnection() {
    channel.enterIdle();
  }

  /** Lets the next call connect at once: the caller has done the waiting. */
  void skipBackoff() {
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.enterIdle();
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The loop's end is awaited below.
  public void close() {
    channel.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      channel.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    lookups.shutdownNow();
    boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(loop, 2, TimeUnit.SECONDS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
