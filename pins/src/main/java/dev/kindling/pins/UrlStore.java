package dev.kindling.pins;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.http.Http;
import dev.kindling.internal.http.Reply;
import dev.kindling.internal.util.ValueText;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A board that web servers publish. It is read-only. */
final class UrlStore implements Store {
  static final String MANIFEST = "_pins.yaml";

  /** Finds each pin's addresses, the oldest version first. */
  private interface Index {
    SortedMap<String, List<URI>> read() throws IOException;
  }

  private final Http http;
  private final String description;
  private final Index index;

  private UrlStore(Http http, String description, Index index) {
    this.http = http;
    this.description = description;
    this.index = index;
  }

  /** A board's folder or manifest, or the folder of one pin. */
  static UrlStore at(Http http, URI uri) {
    Addresses.requireWeb("url", uri);
    return new UrlStore(http, "the board at " + Addresses.shown(uri), () -> index(http, uri));
  }

  static UrlStore of(Http http, Map<String, URI> pins) {
    SortedMap<String, List<URI>> index = new TreeMap<>();
    pins.forEach((name, uri) -> index.put(name, List.of(Addresses.requireWeb("urls", uri))));
    return new UrlStore(http, "the board of URLs", () -> index);
  }

  private static SortedMap<String, List<URI>> index(Http http, URI uri) throws IOException {
    boolean isManifest = uri.getPath().matches(".*\\.ya?ml");
    URI folder = Addresses.asFolder(uri);
    URI manifest = isManifest ? uri : folder.resolve(MANIFEST);
    Reply reply = http.get(manifest);
    SortedMap<String, List<URI>> index = new TreeMap<>();
    if (reply.status() == 404 && !isManifest) {
      if (!new WebFolder(http, folder, true).askForMetadata().isOk()) {
        throw new IOException(
            "there is neither a _pins.yaml nor a data.txt at "
                + folder
                + ".\n  The publisher writes the first with writeManifest(), or with write_board_manifest() in R.");
      }
      index.put(lastSegment(folder).isEmpty() ? "pin" : lastSegment(folder), List.of(folder));
      return index;
    }
    if (reply.ok().text().stripLeading().startsWith("<")) {
      throw reply.failure("is no board's manifest");
    }
    for (Map.Entry<?, ?> pin : YamlText.read(reply.text(), Addresses.shown(manifest)).entrySet()) {
      List<URI> versions = new ArrayList<>();
      for (String place : DataTxt.texts(pin.getValue())) {
        versions.add(resolve(manifest, place));
      }
      if (!versions.isEmpty()) {
        index.put(pin.getKey().toString(), versions);
      }
    }
    return index;
  }

  /** A manifest holds paths as they are on disk, which may have spaces, or whole addresses. */
  private static URI resolve(URI manifest, String place) throws IOException {
    try {
      URI uri =
          place.matches("(?s)[A-Za-z]+://.*")
              ? new URI(place)
              : manifest.resolve("./" + Addresses.encode(place).replace("%2F", "/"));
      if (Addresses.isWeb(uri)) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // The error below says so.
    }
    throw new IOException(
        Addresses.shown(manifest)
            + " lists `"
            + ValueText.brief(place)
            + "`, which is no web address.");
  }

  private static String lastSegment(URI folder) {
    return folder.getPath().replaceFirst("/$", "").replaceFirst("(?s).*/", "");
  }

  private static boolean isVersionFolder(URI uri) {
    return uri.getPath().endsWith("/") && DataTxt.time(lastSegment(uri)) != null;
  }

  @Override
  public List<String> names() throws IOException {
    return List.copyOf(index.read().keySet());
  }

  private List<URI> places(String name) throws IOException {
    List<URI> places = index.read().get(name);
    if (places == null) {
      throw noSuchPin(name);
    }
    return places;
  }

  /**
   * Whether the addresses name their versions. A lone one of another kind is named by its content.
   */
  private static boolean areVersions(List<URI> places) {
    return places.size() > 1 || isVersionFolder(places.get(0));
  }

  @Override
  public List<PinVersion> versions(String name, Cache cache) throws IOException {
    List<URI> places = places(name);
    if (areVersions(places)) {
      return DataTxt.versions(places.stream().map(UrlStore::lastSegment).toList());
    }
    PinMeta only = open(name, null, places.get(0), cache).meta();
    return List.of(new PinVersion(only.version(), only.created(), true));
  }

  @Override
  public Pin find(String name, @Nullable String version, Cache cache) throws IOException {
    List<URI> places = places(name);
    if (!areVersions(places)) {
      Pin only = open(name, null, places.get(0), cache);
      Store.choose(name, version, List.of(only.meta().version()));
      return only;
    }
    List<String> versions = places.stream().map(UrlStore::lastSegment).toList();
    String chosen = Store.choose(name, version, versions);
    return open(name, chosen, places.get(versions.lastIndexOf(chosen)), cache);
  }

  private Pin open(String name, @Nullable String version, URI place, Cache cache)
      throws IOException {
    if (!place.getPath().endsWith("/")) {
      return new WebFile(http, place).pin(name, cache);
    }
    WebFolder folder = new WebFolder(http, place, !isVersionFolder(place));
    return folder.pin(name, version, folder.askForMetadata(), cache);
  }

  @Override
  public PinMeta write(String name, Draft.Maker maker) {
    throw new IllegalArgumentException(
        this + " is read-only. Write to the folder that it publishes, or to Posit Connect.");
  }

  @Override
  public String toString() {
    return description;
  }
}
