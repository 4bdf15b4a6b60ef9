package dev.kindling.tools;

import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Writes results on this machine. */
public final class Outputs {
  /** Writes some bytes. */
  public interface Content {
    /** Writes them, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  private Outputs() {}

  /** Writes a file so that it is either whole or as it was before. */
  public static void writeAtomically(Path file, Content content) throws IOException {
    AtomicFiles.write(file, content::writeTo);
  }
}
