package dev.kindling.internal.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.ship.Contents;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.task.UploadedRows;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends frames to the server as they come, and holds only a few megabytes of them at a time. */
final class StreamedData {
  private static final long PIECE_BYTES = 8 << 20;

  /** Up to this many pieces are sent as one frame is, which needs no function on the cluster. */
  private static final int FEW_PIECES = 4;

  private final Schema schema;
  private final Iterator<Frame> frames;
  private Iterator<StructVector> rest = Collections.emptyIterator();

  private StreamedData(Schema schema, Iterator<Frame> frames) {
    this.schema = schema;
    this.frames = frames;
  }

  static Plan plan(Schema schema, Iterable<Frame> frames, Session session, Transport transport) {
    ArrowReader.requireSupported(schema);
    Lookahead<StructVector> pieces =
        Lookahead.of(new StreamedData(schema, frames.iterator())::nextPiece);
    List<StructVector> first = new ArrayList<>();
    while (first.size() < FEW_PIECES && pieces.hasNext()) {
      first.add(pieces.next());
    }
    if (!pieces.hasNext()) {
      return LocalData.plan(StructVector.drain(schema, first), transport);
    }
    Iterator<StructVector> all =
        Lookahead.of(() -> first.isEmpty() ? pieces.poll() : first.remove(0));
    if (session.shipping().canRunFunctions()
        && !Types.contains(new DataType.Struct(schema), Simple.VARIANT::equals)) {
      return asBlocks(schema, all, session, transport);
    }
    List<Plan> held = new ArrayList<>();
    all.forEachRemaining(piece -> held.add(LocalData.plan(piece, transport)));
    return Plans.unionAll(held);
  }

  /** Spark's own way to take rows holds them all in the driver's heap, several times over. */
  private static Plan asBlocks(
      Schema schema, Iterator<StructVector> pieces, Session session, Transport transport) {
    Blocks packer = new Blocks();
    List<Blob> blocks = new ArrayList<>();
    pieces.forEachRemaining(
        piece -> {
          ByteString bytes = UnsafeByteOperations.unsafeWrap(packer.pack(piece, 0, piece.size()));
          Blob block = new Blob(Contents.hash(bytes), bytes.size(), null);
          String name = "classes/" + Blob.resourceName(block.hash());
          transport.upload(List.of(Contents.artifact(name, bytes)));
          blocks.add(block);
        });
    Code code = session.ship("copyTo", new UploadedRows(schema, blocks));
    Source numbers = new Source(Schema.parse("id long"), 1, List.of(), List.of(), false);
    Job.Apply job =
        new Job.Apply("kindling.copyTo " + code.id(), numbers, code, Job.Shape.BATCHES, schema);
    return new Plan.Run(new Plan.Range(0, blocks.size(), 1), "copyTo", job);
  }

  private @Nullable StructVector nextPiece() {
    StructBuilder piece = new StructBuilder(schema, 0);
    while (piece.byteSize() < PIECE_BYTES && (rest.hasNext() || frames.hasNext())) {
      if (rest.hasNext()) {
        StructVector part = rest.next();
        piece.addRange(part, 0, part.size());
      } else {
        rest = ArrowWriter.split(checked(frames.next()), PIECE_BYTES / 4);
      }
    }
    return piece.size() == 0 ? null : piece.build();
  }

  private StructVector checked(Frame frame) {
    if (!frame.schema().equals(schema)) {
      throw new IllegalArgumentException(
          "a frame has the columns (" + frame.schema() + "), and not (" + schema + ").");
    }
    return Frames.unwrap(frame);
  }
}
