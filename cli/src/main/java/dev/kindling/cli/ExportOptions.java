package dev.kindling.cli;

import com.google.common.collect.Iterables;
import dev.kindling.ConnectionException;
import dev.kindling.Export;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.tools.Outputs;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options for a result that is computed on the server, and may be of any size. */
final class ExportOptions {
  @Mixin OutputOptions output = new OutputOptions();

  @Option(
      names = "--spool",
      negatable = true,
      description =
          "Keeps the result in a hidden table on the server, and fetches it in pieces (default: with -o, if Spark expects it to be large).")
  @Nullable Boolean spool;

  private boolean direct;

  Export open(Table table) {
    Export rows =
        spool == null && output.file != null
            ? table.export()
            : table.export(Boolean.TRUE.equals(spool));
    direct = rows.rows().isEmpty();
    return rows;
  }

  void print(Export rows, OutputStream out) throws IOException {
    AtomicLong done = new AtomicLong();
    try (FileProgress progress = new FileProgress()) {
      Iterable<Frame> watched =
          Iterables.transform(
              rows,
              frame -> {
                if (output.file != null) {
                  rows.rows()
                      .ifPresent(
                          all -> progress.accept((double) done.addAndGet(frame.rowCount()) / all));
                }
                return frame;
              });
      output.format().print(rows.schema(), watched, out);
    }
  }

  /** Writes the output. A server that runs out of heap for a result ends, and cannot say why. */
  void write(Outputs.Content content) throws IOException {
    try {
      output.write(content);
    } catch (ConnectionException e) {
      if (output.file == null || !direct) {
        throw e;
      }
      throw new ConnectionException(
          e.reason(),
          e.getMessage()
              + "\n  If the result is large, it may have filled the server's heap: add --spool.",
          e.getCause());
    }
  }
}
