package dev.kindling.internal.transport;

import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The server's RPCs, parsed with room for deep schemas and with no second copy of large bytes. */
final class Methods {
  private static final String SERVICE = "spark.connect.SparkConnectService";
  private static final int MAX_NESTING = 1024;

  private Methods() {}

  static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> unary(
      String name, Parser<R> replies) {
    return of(MethodDescriptor.MethodType.UNARY, name, replies);
  }

  static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> of(
      MethodDescriptor.MethodType type, String name, Parser<R> replies) {
    return of(type, name, replies, new ReplyBuffers());
  }

  static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> of(
      MethodDescriptor.MethodType type, String name, Parser<R> replies, ReplyBuffers buffers) {
    return MethodDescriptor.<Q, R>newBuilder(
            new Messages<>(null, buffers), new Messages<>(replies, buffers))
        .setType(type)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, name))
        .build();
  }

  private record Messages<T extends MessageLite>(@Nullable Parser<T> parser, ReplyBuffers buffers)
      implements MethodDescriptor.Marshaller<T> {
    @Override
    public InputStream stream(T message) {
      return new SizedStream(message.toByteArray());
    }

    @Override
    public T parse(InputStream stream) {
      try {
        byte[] bytes;
        int size;
        if (stream instanceof KnownLength) {
          size = stream.available();
          bytes = buffers.take(size);
          ByteStreams.readFully(stream, bytes, 0, size);
        } else {
          bytes = stream.readAllBytes();
          size = bytes.length;
        }
        CodedInputStream input = UnsafeByteOperations.unsafeWrap(bytes, 0, size).newCodedInput();
        input.enableAliasing(true);
        input.setRecursionLimit(MAX_NESTING);
        T reply = Objects.requireNonNull(parser).parseFrom(input);
        buffers.lend(reply, bytes);
        return reply;
      } catch (IOException e) {
        throw Status.DATA_LOSS
            .withDescription("the reply is not a Spark Connect message")
            .withCause(e)
            .asRuntimeException();
      }
    }
  }

  private static final class SizedStream extends ByteArrayInputStream
      implements KnownLength, Drainable {
    SizedStream(byte[] bytes) {
      super(bytes);
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
      return (int) transferTo(target);
    }
  }
}
