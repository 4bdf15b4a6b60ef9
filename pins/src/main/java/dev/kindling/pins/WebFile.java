package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.http.Http;
import dev.kindling.internal.http.Reply;
import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * A single file on a web server, as a pin whose version is a hash of its bytes. It is downloaded
 * again only if the server says that it has changed.
 */
record WebFile(Http http, URI uri) {
  /** The last download, and the headers by which the server would know it. */
  private record Known(String version, String tag, String modified) {
    static Known read(Path note) throws IOException {
      List<String> lines = Files.isRegularFile(note) ? Files.readAllLines(note) : List.of();
      return lines.size() == 3
          ? new Known(lines.get(0), lines.get(1), lines.get(2))
          : new Known("", "", "");
    }

    void write(Path note) throws IOException {
      byte[] lines = (version + "\n" + tag + "\n" + modified + "\n").getBytes(UTF_8);
      AtomicFiles.write(note, out -> out.write(lines));
    }

    Map<String, String> conditions() {
      Map<String, String> headers =
          new HashMap<>(Map.of("If-None-Match", tag, "If-Modified-Since", modified));
      headers.values().removeIf(String::isEmpty);
      return headers;
    }
  }

  Store.Pin pin(String name, Cache cache) throws IOException {
    String last = uri.getPath().substring(uri.getPath().lastIndexOf('/') + 1);
    String fileName = DataTxt.isFileName(last) ? last : "file";
    Path folder = cache.folder(uri.toString());
    Path note = folder.resolve("known");
    Known known = Known.read(note);
    boolean isKept =
        !known.version().isEmpty()
            && Files.isRegularFile(folder.resolve(known.version()).resolve(fileName));
    try (Scratch scratch = Scratch.in(folder)) {
      Path download = scratch.folder().resolve("download");
      Reply reply =
          http.download(uri, isKept ? known.conditions() : Map.of(), download, Long.MAX_VALUE);
      if (!isKept || reply.status() != 304) {
        known =
            new Known(
                hash(download),
                reply.ok().header("ETag").orElse(""),
                reply.header("Last-Modified").orElse(""));
        Path place = Files.createDirectories(folder.resolve(known.version())).resolve(fileName);
        Cache.keep(download, place);
        known.write(note);
      }
    }
    Path file = folder.resolve(known.version()).resolve(fileName);
    PinMeta meta =
        new PinMeta(
            name,
            known.version(),
            "file",
            List.of(fileName),
            List.of(Files.size(file)),
            "",
            null,
            "",
            "",
            List.of(),
            Map.of());
    return new Store.Pin(meta, () -> List.of(file));
  }

  private static String hash(Path file) throws IOException {
    MessageDigest digest = Cache.sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 6);
  }
}
