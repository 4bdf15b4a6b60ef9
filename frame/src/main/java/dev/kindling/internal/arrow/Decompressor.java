package dev.kindling.internal.arrow;

import java.io.IOException;
import java.io.InputStream;

/** Unpacks the buffers of compressed Arrow data. The libraries for that are in kindling-files. */
public interface Decompressor {
  /** Refuses all compressed data. */
  Decompressor NONE =
      (codec, packed) -> {
        throw new IllegalArgumentException(
            "the Arrow data is compressed. Read such a file with DataFiles.read, from kindling-files; on a server, set spark.sql.execution.arrow.compression.codec to none.");
      };

  /** The two that Arrow has. */
  enum Codec {
    LZ4_FRAME,
    ZSTD
  }

  InputStream open(Codec codec, InputStream packed) throws IOException;
}
