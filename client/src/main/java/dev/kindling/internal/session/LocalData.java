package dev.kindling.internal.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.ship.Contents;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.wire.PlanWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Sends a frame to the server. Each piece is one Arrow batch, since Spark 3.5 silently drops any
 * later batch of a stream. Large frames are uploaded in pieces, which a union keeps in order.
 */
final class LocalData {
  private static final int INLINE_BYTES = 1 << 20;
  private static final int PIECE_BYTES = 32 << 20;

  /** Spark takes nested rows for a tiny table and may broadcast it, so they must stay modest. */
  private static final int NESTED_BYTES = 64 << 20;

  private static final int ARRAYS = 512;
  private static final AtomicLong IDS = new AtomicLong();

  private LocalData() {}

  static Plan plan(StructVector rows, Transport transport) {
    if (rows.byteSize() <= INLINE_BYTES) {
      return new Plan.Inline(IDS.incrementAndGet(), arrow(rows).toByteArray());
    }

    if (rows.byteSize() <= NESTED_BYTES) {
      Expression flatten = Expressions.call("inline", Expressions.column("rows"));
      return new Plan.Project(
          upload(nest(rows), transport),
          List.of(new Expression.Alias(flatten, rows.schema().names())));
    }
    List<Plan> pieces = new ArrayList<>();
    ArrowWriter.split(rows, PIECE_BYTES)
        .forEachRemaining(piece -> pieces.add(upload(piece, transport)));
    return Plans.unionAll(pieces);
  }

  /** A few hundred arrays of rows, which executors flatten: the driver's work goes by the row. */
  private static StructVector nest(StructVector rows) {
    int count = Math.min(rows.size(), ARRAYS);
    int[] offsets =
        IntStream.rangeClosed(0, count).map(i -> (int) ((long) i * rows.size() / count)).toArray();
    Schema numbered =
        Schema.of(
            IntStream.range(0, rows.schema().size())
                .mapToObj(i -> new Field("c" + i, rows.schema().field(i).type()))
                .toList());
    StructVector elements = rows.project(numbered, IntStream.range(0, numbered.size()).toArray());
    DataType type = new DataType.ArrayOf(elements.type());
    return StructVector.of(
        Schema.of(new Field("rows", type)),
        count,
        new ListVector(type, count, null, offsets, elements));
  }

  private static Plan upload(StructVector piece, Transport transport) {
    ByteString bytes = PlanWriter.uploadable(arrow(piece));
    String hash = Contents.hash(bytes);
    transport.upload(List.of(Contents.artifact("cache/" + hash, bytes)));
    return new Plan.Uploaded(IDS.incrementAndGet(), hash);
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
