package dev.kindling.local.launch;

import com.google.common.base.Stopwatch;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Announces a download once, and says every few seconds how far it is. Thread-safe. */
final class DownloadProgress extends AbstractTransferListener {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private final String what;
  private final Stopwatch quiet = Stopwatch.createUnstarted();
  private int files;
  private long bytes;

  DownloadProgress(String what) {
    this.what = what;
  }

  @Override
  public synchronized void transferStarted(TransferEvent event) {
    if (!quiet.isRunning()) {
      quiet.start();
      LOG.info("Downloading {} into the local Maven repository. This happens once.", what);
    }
  }

  @Override
  public synchronized void transferProgressed(TransferEvent event) {
    bytes += event.getDataLength();
    if (quiet.elapsed().toSeconds() >= 5) {
      quiet.reset().start();
      LOG.info("{} files, {} MiB so far", files, bytes >> 20);
    }
  }

  @Override
  public synchronized void transferSucceeded(TransferEvent event) {
    files++;
  }
}
