package dev.kindling.internal.util;

import java.io.IOException;
import java.io.InputStream;

/** Bytes that can be read more than once. */
public interface ByteSource {
  InputStream open() throws IOException;
}
