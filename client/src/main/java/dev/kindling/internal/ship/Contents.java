package dev.kindling.internal.ship;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import dev.kindling.internal.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDateTime;
import java.util.SortedMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Names bytes by their hash, and packs files into jars whose bytes depend on nothing else. */
public final class Contents {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);

  private Contents() {}

  public static String hash(ByteString bytes) {
    Hasher hasher = Hashing.sha256().newHasher();
    bytes.asReadOnlyByteBufferList().forEach(hasher::putBytes);
    return hasher.hash().toString();
  }

  public static Transport.Artifact artifact(String name, ByteString bytes) {
    return new Transport.Artifact(
        name,
        bytes.size(),
        new ByteSource() {
          @Override
          public InputStream openStream() {
            return bytes.newInput();
          }
        });
  }

  static ByteString jar(SortedMap<String, ByteSource> files) throws IOException {
    ByteString.Output bytes = ByteString.newOutput();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      jar.setLevel(Deflater.BEST_SPEED);
      for (var file : files.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(FIXED_TIME);
        jar.putNextEntry(entry);
        file.getValue().copyTo(jar);
      }
    }
    return bytes.toByteString();
  }
}
