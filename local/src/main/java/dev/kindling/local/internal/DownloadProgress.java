package dev.kindling.local.internal;

import dev.kindling.internal.session.ProgressBar;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Announces a download once, and on a terminal shows how far it is. Thread-safe. */
final class DownloadProgress extends AbstractTransferListener {
  private static final long REDRAW_NANOS = 100_000_000;

  private final String what;
  private final @Nullable ProgressBar bar =
      ProgressBar.onTerminal() ? new ProgressBar(System.err) : null;
  private int begun;
  private int ended;
  private long bytes;
  private long lastDrawn = System.nanoTime() - REDRAW_NANOS;

  DownloadProgress(String what) {
    this.what = what;
  }

  @Override
  public synchronized void transferStarted(TransferEvent event) {
    if (begun++ == 0) {
      LoggerFactory.getLogger("dev.kindling")
          .info("Downloading {} into the local Maven repository. This happens once.", what);
    }
  }

  @Override
  public synchronized void transferProgressed(TransferEvent event) {
    bytes += event.getDataLength();
    if (bar != null && System.nanoTime() - lastDrawn >= REDRAW_NANOS) {
      lastDrawn = System.nanoTime();
      long size = event.getResource().getContentLength();
      bar.draw(
          event.getTransferredBytes(), size, ended + " files, " + (bytes >> 20) + " MiB so far");
    }
  }

  @Override
  public synchronized void transferSucceeded(TransferEvent event) {
    ended++;
  }

  void finish() {
    if (bar != null) {
      bar.wipe();
    }
  }
}
