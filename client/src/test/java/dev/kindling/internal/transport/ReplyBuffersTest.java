package dev.kindling.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.kindling.internal.proto.ExecutePlanResponse;
import io.grpc.MethodDescriptor;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ReplyBuffersTest {
  private static final int SIZE = 100_000;

  private final ReplyBuffers buffers = new ReplyBuffers();
  private final MethodDescriptor<ExecutePlanResponse, ExecutePlanResponse> method =
      Methods.of(
          MethodDescriptor.MethodType.SERVER_STREAMING,
          "ExecutePlan",
          ExecutePlanResponse.parser(),
          buffers);

  private static ExecutePlanResponse batch(int filling, int size) {
    byte[] data = new byte[size];
    Arrays.fill(data, (byte) filling);
    var response = ExecutePlanResponse.newBuilder();
    response.getArrowBatchBuilder().setData(ByteString.copyFrom(data));
    return response.build();
  }

  private ExecutePlanResponse received(int filling, int size) {
    return method.parseResponse(method.streamResponse(batch(filling, size)));
  }

  @Test
  void onlyAReplyThatWasGivenBackIsOverwritten() {
    ExecutePlanResponse kept = received(1, SIZE);
    ExecutePlanResponse equal = received(1, SIZE);
    buffers.giveBack(equal);
    ExecutePlanResponse shorter = received(2, SIZE - 10);
    assertThat(shorter).isEqualTo(batch(2, SIZE - 10));
    assertThat(equal.getArrowBatch().getData().byteAt(0)).isEqualTo((byte) 2);
    assertThat(kept).isEqualTo(batch(1, SIZE));
  }

  @Test
  void givingAReplyBackTwiceDoesNotFreeItsSuccessor() {
    ExecutePlanResponse first = received(1, SIZE);
    buffers.giveBack(first);
    ExecutePlanResponse second = received(2, SIZE);
    buffers.giveBack(first);
    assertThat(received(3, SIZE)).isEqualTo(batch(3, SIZE));
    assertThat(second).isEqualTo(batch(2, SIZE));
  }
}
