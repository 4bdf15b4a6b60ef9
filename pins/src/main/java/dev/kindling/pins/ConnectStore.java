package dev.kindling.pins;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.http.Reply;
import dev.kindling.internal.util.Names;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A board on Posit Connect, where a pin is a piece of content and a version is a bundle. */
final class ConnectStore implements Store {
  private final ConnectApi api;

  ConnectStore(ConnectApi api) {
    this.api = api;
  }

  /** A pin's name, with its owner if that was given. */
  private record Name(@Nullable String owner, String name) {
    static Name of(String text) {
      int slash = text.lastIndexOf('/');
      Name name = new Name(slash < 0 ? null : text.substring(0, slash), text.substring(slash + 1));
      if (name.name().isEmpty()) {
        throw new IllegalArgumentException("`" + text + "` is no name of a pin. Write owner/name.");
      }
      return name;
    }
  }

  @Override
  public List<String> names() throws IOException {
    return api.pinNames();
  }

  private ConnectApi.Item item(String text) throws IOException {
    Name name = Name.of(text);
    List<ConnectApi.Item> named =
        api.named(name.name()).stream()
            .filter(item -> name.owner() == null || item.owner().equals(name.owner()))
            .toList();
    // An app may share a pin's name. Reading is harmless, so content that stands alone is tried.
    List<ConnectApi.Item> found =
        named.size() == 1 ? named : named.stream().filter(item -> !item.isOther()).toList();
    if (found.isEmpty()) {
      throw noSuchPin(text);
    }
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "several users have a pin `"
              + text
              + "`. Name one of "
              + Names.list(found.stream().map(ConnectApi.Item::fullName).sorted().toList())
              + ".");
    }
    return found.get(0);
  }

  @Override
  public List<PinVersion> versions(String name, Cache unused) throws IOException {
    return api.bundles(item(name));
  }

  /** Viewers may not download a whole bundle, so its files are fetched one by one. */
  @Override
  public Pin find(String name, @Nullable String version, Cache cache) throws IOException {
    ConnectApi.Item item = item(name);
    String bundle = version != null ? version : api.activeBundle(item);
    if (version == null && bundle.isEmpty()) {
      throw new IllegalArgumentException("the pin `" + item.fullName() + "` has no version yet.");
    }
    WebFolder folder =
        new WebFolder(
            api.http(), item.url().resolve("_rev" + Addresses.encode(bundle) + "/"), false);
    Reply metadata = folder.askForMetadata();
    if (metadata.status() == 404 && version != null) {
      throw Store.noSuchVersion(
          name, version, api.bundles(item).stream().map(PinVersion::version).toList());
    }
    return folder.pin(item.fullName(), bundle, metadata, cache);
  }

  /**
   * A name without an owner is the user's own, even if they may write to another's of that name.
   */
  @Override
  public PinMeta write(String text, Draft.Maker maker) throws IOException {
    Name name = Name.of(text);
    if (!name.name().matches("[\\w.-]{3,64}")) {
      throw new IllegalArgumentException(
          "Posit Connect does not take the name `"
              + name.name()
              + "`. Use 3 to 64 letters, digits, dots, hyphens and underscores.");
    }
    String user = api.currentUser();
    String owner = name.owner() != null ? name.owner() : user;
    ConnectApi.Item existing =
        api.named(name.name()).stream()
            .filter(item -> item.owner().equals(owner))
            .findFirst()
            .orElse(null);
    if (existing == null && !owner.equals(user)) {
      throw new IllegalArgumentException(
          "there is no pin `%s`, and a new one would be yours. Name it %s/%s."
              .formatted(text, user, name.name()));
    }
    if (existing != null && existing.isOther()) {
      throw new IllegalArgumentException(
          "`"
              + existing.fullName()
              + "` is content of another kind, which a pin would replace. Choose another name.");
    }
    try (Scratch scratch = Scratch.temporary()) {
      ConnectBundle bundle = ConnectBundle.make(owner + "/" + name.name(), maker, scratch.folder());
      String version = new ConnectDeployment(api, bundle).run(existing, name.name());
      return DataTxt.read(owner + "/" + name.name(), version, bundle.metadata(), DataTxt.NAME);
    }
  }

  @Override
  public String toString() {
    return "Posit Connect at " + api.server();
  }
}
