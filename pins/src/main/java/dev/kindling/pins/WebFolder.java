package dev.kindling.pins;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.http.Http;
import dev.kindling.internal.http.Reply;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder on a web server with one version's {@code data.txt} and files. The files are cached by
 * the address and the text of {@code data.txt}, which holds their hash and the time.
 *
 * @param mayChange whether the address may stand for a newer version later, as a vanity URL does
 */
record WebFolder(Http http, URI folder, boolean mayChange) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  Reply askForMetadata() throws IOException {
    return http.get(folder.resolve(DataTxt.NAME));
  }

  /** With no version given, a hash of the metadata names it. */
  Store.Pin pin(String name, @Nullable String version, Reply metadata, Cache cache)
      throws IOException {
    String text = metadata.ok().text();
    if (text.stripLeading().startsWith("<")) {
      throw metadata.failure("has no pin's data.txt");
    }
    String source = Addresses.shown(folder) + DataTxt.NAME;
    PinMeta meta =
        DataTxt.read(
            name, version == null ? Cache.hash(text).substring(0, 12) : version, text, source);
    return new Store.Pin(meta, () -> fetch(meta, text, cache.folder(folder.toString(), text)));
  }

  private List<Path> fetch(PinMeta meta, String metadata, Path kept) throws IOException {
    List<Path> files = new ArrayList<>();
    for (int i = 0; i < meta.files().size(); i++) {
      Path file = kept.resolve(meta.files().get(i));
      boolean isKept =
          Files.isRegularFile(file)
              && (meta.sizes().isEmpty() || Files.size(file) == meta.sizes().get(i));
      if (!isKept) {
        download(meta, i, metadata, file, kept);
      }
      files.add(file);
    }
    return List.copyOf(files);
  }

  private void download(PinMeta meta, int index, String metadata, Path file, Path kept)
      throws IOException {
    String name = meta.files().get(index);
    LOG.info("Downloading {} of the pin {}, version {}.", name, meta.name(), meta.version());
    try (Scratch scratch = Scratch.in(kept)) {
      Path download = scratch.folder().resolve("download");
      long limit = meta.sizes().isEmpty() ? Long.MAX_VALUE : meta.sizes().get(index);
      http.download(folder.resolve("./" + Addresses.encode(name)), Map.of(), download, limit).ok();
      if (mayChange && !askForMetadata().ok().text().equals(metadata)) {
        throw new IOException(
            "the pin `" + meta.name() + "` got a new version during its download. Read it again.");
      }
      Store.requireWhole(meta, index, download);
      Cache.keep(download, file);
    }
  }
}
