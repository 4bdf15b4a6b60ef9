package dev.kindling.internal.scoring;

import dev.kindling.internal.http.Addresses;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/**
 * Where a vetiver API takes rows, and how they are sent. It holds no key.
 *
 * @param columns those to send; with none, the API is asked for its prototype
 */
public record ApiSettings(
    URI uri, int batchSize, int concurrency, int retries, Duration timeout, List<String> columns)
    implements Serializable {
  /** The chosen columns as a prototype, which is unknown if none were chosen. */
  public Prototype chosen() {
    return new Prototype(
        columns.stream().map(name -> new Prototype.Input(name, Prototype.Kind.ANY, true)).toList());
  }

  @Override
  public String toString() {
    return "the API at " + Addresses.shown(uri);
  }
}
