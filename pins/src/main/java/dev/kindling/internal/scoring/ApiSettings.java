package dev.kindling.internal.scoring;

import dev.kindling.internal.http.Addresses;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;

/** Where a vetiver API takes rows, and how they are sent. It holds no key. */
public record ApiSettings(URI uri, int batchSize, int concurrency, int retries, Duration timeout)
    implements Serializable {
  @Override
  public String toString() {
    return "the API at " + Addresses.shown(uri);
  }
}
