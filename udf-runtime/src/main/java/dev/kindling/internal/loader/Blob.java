package dev.kindling.internal.loader;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that a function needs, named by their hash. Small ones ride in the plan. Others are
 * uploaded as class-file artifacts: Spark fetches those on demand, and unlike jars they do not make
 * every executor throw its class loader away.
 */
public final class Blob implements Serializable {
  private static final long serialVersionUID = 1;

  private final String hash;
  private final long size;
  private final byte @Nullable [] inline;

  public Blob(String hash, long size, byte @Nullable [] inline) {
    this.hash = hash;
    this.size = size;
    this.inline = inline;
  }

  /** Where the uploaded blob of a hash lies on the session's class path. */
  public static String resourceName(String hash) {
    return "kindling/blob/B" + hash + ".class";
  }

  public String hash() {
    return hash;
  }

  public long size() {
    return size;
  }

  /** Reads the bytes, through the loader by which Spark serves the uploads of the session. */
  public InputStream open(ClassLoader session) throws IOException {
    if (inline != null) {
      return new ByteArrayInputStream(inline);
    }
    InputStream uploaded = session.getResourceAsStream(resourceName(hash));
    if (uploaded == null) {
      throw new FileNotFoundException(
          "this executor cannot fetch the session's artifact " + resourceName(hash));
    }
    return new BufferedInputStream(uploaded, 1 << 16);
  }
}
