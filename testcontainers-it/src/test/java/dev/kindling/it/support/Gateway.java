package dev.kindling.it.support;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.kindling.local.LocalSpark;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A gRPC proxy in front of a real server, which can refuse calls and change their messages. */
public final class Gateway implements AutoCloseable {
  public static final Metadata.Key<String> AUTHORIZATION = header("authorization");

  private static final MethodDescriptor.Marshaller<byte[]> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] bytes) {
          return new ByteArrayInputStream(bytes);
        }

        @Override
        public byte[] parse(InputStream stream) {
          try {
            return stream.readAllBytes();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  /** Changes a message of the named method. Null drops it. */
  public interface Rewrite {
    byte[] apply(String method, byte[] message) throws IOException;
  }

  /** Sees each call's method and headers, and may throw a status in place of passing it on. */
  public volatile BiConsumer<String, Metadata> gate = (method, headers) -> {};

  public volatile Rewrite requests = (method, message) -> message;
  public volatile Rewrite responses = (method, message) -> message;
  public final Multiset<String> calls = ConcurrentHashMultiset.create();

  private final Server server;
  private volatile ManagedChannel upstream;
  private volatile String token;

  public Gateway(LocalSpark spark) throws IOException {
    forwardTo(spark);
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .fallbackHandlerRegistry(
                new HandlerRegistry() {
                  @Override
                  public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                    return ServerMethodDefinition.create(
                        MethodDescriptor.newBuilder(BYTES, BYTES)
                            .setType(MethodDescriptor.MethodType.UNKNOWN)
                            .setFullMethodName(name)
                            .build(),
                        Gateway.this::forward);
                  }
                })
            .build()
            .start();
  }

  public static Metadata.Key<String> header(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  public void forwardTo(LocalSpark spark) {
    Optional.ofNullable(upstream).ifPresent(ManagedChannel::shutdownNow);
    upstream =
        Grpc.newChannelBuilderForAddress(
                "127.0.0.1", Servers.port(spark), InsecureChannelCredentials.create())
            .maxInboundMessageSize(128 << 20)
            .build();
    token = Servers.token(spark);
  }

  public int port() {
    return server.getPort();
  }

  public String url() {
    return "sc://127.0.0.1:" + port();
  }

  private ServerCall.Listener<byte[]> forward(ServerCall<byte[], byte[]> call, Metadata headers) {
    String method = call.getMethodDescriptor().getBareMethodName();
    calls.add(method);
    try {
      gate.accept(method, headers);
    } catch (StatusRuntimeException e) {
      call.close(e.getStatus(), Objects.requireNonNullElseGet(e.getTrailers(), Metadata::new));
      return new ServerCall.Listener<>() {};
    }
    Metadata own = new Metadata();
    own.put(AUTHORIZATION, "Bearer " + token);
    ClientCall<byte[], byte[]> next =
        upstream.newCall(call.getMethodDescriptor(), CallOptions.DEFAULT);
    call.sendHeaders(new Metadata());
    next.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(byte[] message) {
            rewritten(responses, method, message).ifPresent(call::sendMessage);
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            call.close(status, trailers);
          }
        },
        own);
    next.request(Integer.MAX_VALUE);
    call.request(Integer.MAX_VALUE);
    return new ServerCall.Listener<>() {
      @Override
      public void onMessage(byte[] message) {
        rewritten(requests, method, message).ifPresent(next::sendMessage);
      }

      @Override
      public void onHalfClose() {
        next.halfClose();
      }

      @Override
      public void onCancel() {
        next.cancel("the client left", null);
      }
    };
  }

  private static Optional<byte[]> rewritten(Rewrite rewrite, String method, byte[] message) {
    try {
      return Optional.ofNullable(rewrite.apply(method, message));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.shutdownNow();
    upstream.shutdownNow();
  }
}
