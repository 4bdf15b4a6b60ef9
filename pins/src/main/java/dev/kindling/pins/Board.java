package dev.kindling.pins;

import dev.kindling.frame.Frame;
import dev.kindling.internal.http.ConnectKey;
import dev.kindling.internal.http.Http;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A place where R's and Python's pins keep named, versioned tables, files and models.
 *
 * <pre>{@code
 * Frame loans = Board.connect().read("ana/loans");
 * }</pre>
 *
 * <p>A wrong name, version or type is an {@link IllegalArgumentException}. A server, disk or pin
 * that fails is an {@link UncheckedIOException}. A board stays on this machine: a function cannot
 * take one to the cluster. Immutable and thread-safe.
 */
public final class Board {
  private static final int RETRIES = 2;
  private static final Duration SILENCE = Duration.ofMinutes(2);

  private final Store store;
  private final Cache cache;

  private Board(Store store, Cache cache) {
    this.store = store;
    this.cache = cache;
  }

  /** The board in a folder, which the first write creates. */
  public static Board folder(Path path) {
    return new Board(new FolderStore(path), Cache.ofUser());
  }

  /**
   * A read-only board on a web server: a folder with a {@code _pins.yaml}, that file itself, or the
   * folder of one pin, such as a vanity URL. Addresses of {@code CONNECT_SERVER} get its key.
   */
  public static Board url(URI uri) {
    return url(uri, System.getenv());
  }

  static Board url(URI uri, Map<String, String> environment) {
    return new Board(UrlStore.at(http(ConnectKey.from(environment)), uri), Cache.ofUser());
  }

  /**
   * A read-only board of named addresses. One that ends with a slash is a version's folder, and any
   * other a single file.
   */
  public static Board urls(Map<String, URI> pins) {
    return new Board(UrlStore.of(http(ConnectKey.from(System.getenv())), pins), Cache.ofUser());
  }

  /** Posit Connect, by the variables {@code CONNECT_SERVER} and {@code CONNECT_API_KEY}. */
  public static Board connect() {
    return connect(System.getenv());
  }

  static Board connect(Map<String, String> environment) {
    ConnectKey key = ConnectKey.from(environment);
    if (key == null) {
      boolean hasServer = !environment.getOrDefault(ConnectKey.SERVER_VARIABLE, "").isBlank();
      throw new IllegalArgumentException(
          "connect: "
              + (hasServer ? ConnectKey.KEY_VARIABLE : ConnectKey.SERVER_VARIABLE)
              + " is not set.\n  Set CONNECT_SERVER to the address of Posit Connect, and CONNECT_API_KEY to a key from its page API Keys.");
    }
    return connect(key);
  }

  /** Posit Connect at an address, with an API key that goes nowhere else. */
  public static Board connect(URI server, String apiKey) {
    return connect(new ConnectKey(server.toString(), apiKey));
  }

  private static Board connect(ConnectKey key) {
    return new Board(new ConnectStore(new ConnectApi(http(key), key.server())), Cache.ofUser());
  }

  private static Http http(@Nullable ConnectKey key) {
    return new Http(key, RETRIES, SILENCE);
  }

  /** This board with its downloads in another folder than {@code ~/.cache/kindling/pins}. */
  public Board cacheIn(Path folder) {
    return new Board(store, new Cache(folder.toAbsolutePath()));
  }

  /** The names of the pins, sorted. On Connect each is {@code owner/name}. */
  public List<String> names() {
    return run("names", store::names);
  }

  /** A pin's versions, the oldest first. */
  public List<PinVersion> versions(String name) {
    return run("versions", () -> store.versions(name, cache));
  }

  /** The metadata of the current version. */
  public PinMeta meta(String name) {
    return meta(name, null);
  }

  /** The metadata of a version, or for null of the current one. */
  public PinMeta meta(String name, @Nullable String version) {
    return run("meta", () -> find(name, version).meta());
  }

  /** The table in the current version. No code in the pin is run. */
  public Frame read(String name) {
    return read(name, null);
  }

  /** The table in a version, or for null in the current one. */
  public Frame read(String name, @Nullable String version) {
    return run("read", () -> PinFrames.read(find(name, version)));
  }

  /** The files of the current version, in the board's folder or the cache. Do not change them. */
  public List<Path> download(String name) {
    return download(name, null);
  }

  /** The files of a version, or for null of the current one. */
  public List<Path> download(String name, @Nullable String version) {
    return run("download", () -> find(name, version).fetch().files());
  }

  /** Adds a version in Parquet. It appears whole or not at all, and the older ones stay. */
  public PinMeta write(String name, Frame frame) {
    return write(name, frame, PinOptions.defaults());
  }

  /** As {@link #write(String, Frame)}, with another type or with metadata. */
  public PinMeta write(String name, Frame frame, PinOptions options) {
    return run(
        "write", () -> store.write(name, PinFrames.maker(withoutOwner(name), frame, options)));
  }

  /** Adds a version that holds a file as it is, such as a model. */
  public PinMeta upload(String name, Path file, PinOptions options) {
    return run(
        "upload", () -> store.write(name, PinFrames.maker(withoutOwner(name), file, options)));
  }

  /**
   * Lists a folder board's pins and versions in its {@code _pins.yaml}, so that a web server can
   * publish the folder as a URL board. Call it again after each write that should be published.
   */
  public void writeManifest() {
    run(
        "writeManifest",
        () -> {
          if (!(store instanceof FolderStore folder)) {
            throw new IllegalArgumentException("only a board in a folder has a manifest.");
          }
          folder.writeManifest();
          return folder;
        });
  }

  private static String withoutOwner(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  Store.Pin find(String name, @Nullable String version) throws IOException {
    return store.find(name, version, cache);
  }

  interface Work<T> {
    T run() throws IOException;
  }

  /** Puts the name of the call before the text of any error. */
  static <T> T run(String call, Work<T> work) {
    try {
      return work.run();
    } catch (IllegalArgumentException e) {
      String message = String.valueOf(e.getMessage());
      throw message.startsWith(call + ": ")
          ? e
          : new IllegalArgumentException(call + ": " + message, e);
    } catch (IOException e) {
      // The message of a file system's error is often only a path.
      String problem =
          e instanceof FileSystemException
              ? e.toString()
              : Objects.toString(e.getMessage(), e.toString());
      throw new UncheckedIOException(call + ": " + problem, e);
    }
  }

  /** Where the board is. It never shows a key. */
  @Override
  public String toString() {
    return store.toString();
  }
}
