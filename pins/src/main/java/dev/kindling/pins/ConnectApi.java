package dev.kindling.pins;

import static dev.kindling.internal.http.JsonTree.member;
import static dev.kindling.internal.http.JsonTree.text;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.http.Http;
import dev.kindling.internal.http.Reply;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The questions that a board asks of Posit Connect. */
record ConnectApi(Http http, URI server) {
  private static final int PAGE = 1000;

  /**
   * A piece of content.
   *
   * @param isOther whether the server says that it is something else than a pin, such as an app
   */
  record Item(String owner, String name, String guid, URI url, boolean isOther) {
    String fullName() {
      return owner + "/" + name;
    }
  }

  /** The address of a call. Each {@code %s} in the path takes a value, which stays one segment. */
  URI uri(String path, String... values) {
    Object[] encoded = Arrays.stream(values).map(Addresses::encode).toArray();
    return server.resolve("__api__/" + path.formatted(encoded));
  }

  /** A field of a reply that is of no use without it. */
  static String required(Reply reply, String field) throws IOException {
    String value = text(reply.json(), field);
    if (value.isEmpty()) {
      throw reply.failure("answered without `" + field + "`");
    }
    return value;
  }

  private List<?> list(URI uri) throws IOException {
    Reply reply = http.get(uri);
    if (reply.json() instanceof List<?> list) {
      return list;
    }
    throw reply.failure("did not answer with a list");
  }

  String currentUser() throws IOException {
    return required(http.get(uri("users/current/")), "username");
  }

  List<String> pinNames() throws IOException {
    SortedSet<String> names = new TreeSet<>();
    String page = "applications/?filter=content_type:pin&count=" + PAGE;
    URI next = uri(page);
    for (int seen = 0; ; ) {
      Reply reply = http.get(next);
      Object json = reply.json();
      if (!(member(json, "applications") instanceof List<?> pins)) {
        throw reply.failure("answered without `applications`");
      }
      int before = names.size();
      pins.forEach(pin -> names.add(text(pin, "owner_username") + "/" + text(pin, "name")));
      seen += pins.size();
      if (!(member(json, "total") instanceof Number total) || seen >= total.longValue()) {
        return List.copyOf(names);
      }
      if (names.size() == before) {
        throw new IOException(
            "%s listed only %s of its %s pins. A pin can still be read by its name."
                .formatted(server, names.size(), total.longValue()));
      }
      next = uri(page + "&start=" + seen + "&cont=%s", text(json, "continuation"));
    }
  }

  /** The content of this name that the user may see, of all owners. */
  List<Item> named(String name) throws IOException {
    List<Item> found = new ArrayList<>();
    for (Object content : list(uri("v1/content?name=%s", name))) {
      Reply owner = http.get(uri("v1/users/%s", text(content, "owner_guid")));
      found.add(item(required(owner, "username"), name, content));
    }
    return found;
  }

  Item item(String owner, String name, @Nullable Object content) {
    String guid = text(content, "guid");
    boolean isOther =
        !Set.of("", "unknown").contains(text(content, "app_mode"))
            && !text(content, "content_category").equals("pin");
    return new Item(owner, name, guid, contentUrl(guid, text(content, "content_url")), isOther);
  }

  /** Behind a proxy, Connect may give an address that is not the one that the key is for. */
  private URI contentUrl(String guid, String given) {
    try {
      URI url = new URI(given);
      if (Addresses.isInside(url, server)) {
        return Addresses.asFolder(url);
      }
    } catch (URISyntaxException e) {
      // The usual address below serves as well.
    }
    return server.resolve("content/" + Addresses.encode(guid) + "/");
  }

  /** The id of the active bundle; empty if none was ever deployed. */
  String activeBundle(Item item) throws IOException {
    return text(http.get(uri("v1/content/%s", item.guid())).json(), "bundle_id");
  }

  List<PinVersion> bundles(Item item) throws IOException {
    return list(uri("v1/content/%s/bundles", item.guid())).stream()
        .map(
            bundle ->
                new PinVersion(
                    text(bundle, "id"),
                    time(text(bundle, "created_time")),
                    Boolean.TRUE.equals(member(bundle, "active"))))
        .sorted(
            Comparator.comparing((PinVersion bundle) -> bundle.version().length())
                .thenComparing(PinVersion::version))
        .toList();
  }

  private static @Nullable Instant time(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
