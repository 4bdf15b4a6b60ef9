package dev.kindling.internal.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.ship.Contents;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.wire.PlanWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends a frame to the server. Each piece is one Arrow batch, since Spark 3.5 silently drops any
 * later batch of a stream. Large frames are uploaded in pieces, which a union keeps in order.
 */
final class LocalData {
  private static final int INLINE_BYTES = 1 << 20;
  private static final int PIECE_BYTES = 32 << 20;
  private static final AtomicLong IDS = new AtomicLong();

  private LocalData() {}

  static Plan plan(StructVector rows, Transport transport) {
    if (rows.byteSize() <= INLINE_BYTES) {
      return new Plan(new Op.Inline(IDS.incrementAndGet(), arrow(rows).toByteArray()));
    }
    List<Plan> pieces = new ArrayList<>();
    ArrowWriter.split(rows, PIECE_BYTES)
        .forEachRemaining(piece -> pieces.add(upload(piece, transport)));
    return union(pieces);
  }

  private static Plan upload(StructVector piece, Transport transport) {
    ByteString bytes = PlanWriter.uploadable(arrow(piece));
    String hash = Contents.hash(bytes);
    transport.upload(List.of(Contents.artifact("cache/" + hash, bytes)));
    return new Plan(new Op.Uploaded(IDS.incrementAndGet(), hash));
  }

  private static Plan union(List<Plan> pieces) {
    int half = pieces.size() / 2;
    return half == 0
        ? pieces.get(0)
        : new Plan(
            new Op.Combine(Op.SetKind.UNION_ALL),
            union(pieces.subList(0, half)),
            union(pieces.subList(half, pieces.size())));
  }

  private static ByteString arrow(StructVector rows) {
    List<ByteString> parts = new ArrayList<>();
    try {
      ArrowWriter writer =
          new ArrowWriter(
              rows.schema(), bytes -> parts.add(UnsafeByteOperations.unsafeWrap(bytes)), false);
      writer.writeBatch(rows);
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteString.copyFrom(parts);
  }
}
