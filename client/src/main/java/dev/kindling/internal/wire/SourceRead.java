package dev.kindling.internal.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.Read;
import dev.kindling.internal.proto.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a step of a plan reads from a data source. */
public record SourceRead(String format, Map<String, String> options, List<String> paths) {
  /** Nothing for any other step. */
  public static Optional<SourceRead> of(Plan step) {
    if (!(step instanceof Plan.Remote remote)) {
      return Optional.empty();
    }
    try {
      return Optional.of(Relation.parseFrom(remote.encoded()).getRead())
          .filter(Read::hasDataSource)
          .map(Read::getDataSource)
          .map(
              source ->
                  new SourceRead(
                      source.getFormat(), source.getOptionsMap(), source.getPathsList()));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }
}
