package dev.kindling.internal.transport;

import com.google.common.io.ByteStreams;
import com.google.protobuf.UnsafeByteOperations;
import dev.kindling.ConnectionException;
import dev.kindling.internal.proto.AddArtifactsRequest;
import dev.kindling.internal.proto.AddArtifactsResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Sends artifacts in checksummed chunks, and remembers which the session has. Thread-safe. */
final class Uploads {
  private static final int CHUNK_BYTES = 512 << 10;
  private static final int CHECKSUM_TRIES = 3;

  private final Retrier retrier;
  private final RemoteSession session;
  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final Semaphore sending = new Semaphore(1);

  Uploads(Retrier retrier) {
    this.retrier = retrier;
    this.session = retrier.session();
  }

  void upload(List<Transport.Artifact> artifacts) {
    if (missing(artifacts).isEmpty()) {
      return;
    }
    if (artifacts.stream().anyMatch(artifact -> artifact.name().startsWith("jars/"))) {
      session.hasCode().set(true);
    }
    // Another connection may have given a shared session these jars.
    AtomicBoolean mayHaveThem = new AtomicBoolean(session.endpoint().sessionIsShared);
    boolean unused =
        retrier.run(retrier.policy(), attempts -> sendAll(artifacts, attempts, mayHaveThem));
  }

  private boolean sendAll(
      List<Transport.Artifact> artifacts, Attempts attempts, AtomicBoolean mayHaveThem) {
    attempts.acquire(sending);
    try {
      for (int tries = 0; !missing(artifacts).isEmpty(); tries++) {
        if (tries == CHECKSUM_TRIES) {
          throw new ConnectionException(
              ConnectionException.Reason.NETWORK,
              "An upload to "
                  + session.endpoint()
                  + " failed its checksum "
                  + tries
                  + " times: something on the way damages data.");
        }
        sent.addAll(send(missing(artifacts), attempts, mayHaveThem.getAndSet(true)));
      }
      return true;
    } finally {
      sending.release();
    }
  }

  private Collection<Transport.Artifact> missing(List<Transport.Artifact> artifacts) {
    Map<String, Transport.Artifact> byName = new LinkedHashMap<>();
    artifacts.stream()
        .filter(artifact -> !sent.contains(artifact.name()))
        .forEach(artifact -> byName.put(artifact.name(), artifact));
    return byName.values();
  }

  /** The names of those that arrived whole. A bad checksum is no gRPC error, only a flag. */
  private List<String> send(
      Collection<Transport.Artifact> artifacts, Attempts attempts, boolean mayHaveThem) {
    RpcCall<AddArtifactsRequest, AddArtifactsResponse> call = session.calls().addArtifacts();
    attempts.watch(call);
    Map<String, String> names = new HashMap<>();
    for (Transport.Artifact artifact : artifacts) {
      // Spark 3.5 refuses a jar that it has, as it may after a reply was lost.
      String name =
          mayHaveThem
              ? artifact.name().replaceFirst("\\.jar$", "-" + UUID.randomUUID() + ".jar")
              : artifact.name();
      names.put(name, artifact.name());
      sendChunks(artifact, name, call, attempts);
    }
    attempts.check();
    call.finishSending();
    AddArtifactsResponse reply = attempts.reply(call);
    session.watch().observe(reply.getServerSideSessionId());
    return reply.getArtifactsList().stream()
        .filter(AddArtifactsResponse.ArtifactSummary::getIsCrcSuccessful)
        .flatMap(summary -> Stream.ofNullable(names.get(summary.getName())))
        .toList();
  }

  private void sendChunks(
      Transport.Artifact artifact,
      String name,
      RpcCall<AddArtifactsRequest, ?> call,
      Attempts attempts) {
    long chunks = Math.max(1, (artifact.size() + CHUNK_BYTES - 1) / CHUNK_BYTES);
    try (InputStream in = artifact.bytes().openStream()) {
      for (long i = 0; i < chunks && !call.hasEnded(); i++) {
        byte[] bytes = new byte[(int) Math.min(CHUNK_BYTES, artifact.size() - i * CHUNK_BYTES)];
        ByteStreams.readFully(in, bytes);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        var chunk =
            AddArtifactsRequest.ArtifactChunk.newBuilder()
                .setData(UnsafeByteOperations.unsafeWrap(bytes))
                .setCrc(crc.getValue());
        var request = session.calls().artifactsRequest();
        if (chunks == 1) {
          // The server finishes a chunked artifact only on a later chunk.
          request.getBatchBuilder().addArtifactsBuilder().setName(name).setData(chunk);
        } else if (i == 0) {
          request
              .getBeginChunkBuilder()
              .setName(name)
              .setTotalBytes(artifact.size())
              .setNumChunks(chunks)
              .setInitialChunk(chunk);
        } else {
          request.setChunk(chunk);
        }
        attempts.awaitRoom(call);
        call.send(request.build());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
