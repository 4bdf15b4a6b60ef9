package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.util.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The archive that Connect takes for a version: the file, its metadata, a page and a manifest. */
record ConnectBundle(Path archive, Draft draft, String metadata) {
  private static final String PAGE = "index.html";
  private static final String MANIFEST = "manifest.json";

  static ConnectBundle make(String name, Draft.Maker maker, Path scratch) throws IOException {
    Draft draft = maker.makeIn(Files.createDirectory(scratch.resolve("draft")));
    if (List.of(PAGE, MANIFEST).contains(draft.fileName())) {
      throw new IllegalArgumentException(
          "Posit Connect keeps the file name "
              + draft.fileName()
              + " for itself. Choose another name.");
    }
    String metadata = DataTxt.write(draft, Instant.now());
    Path archive = scratch.resolve("bundle.tar.gz");
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(archive));
        TarArchiveOutputStream tar =
            new TarArchiveOutputStream(new GZIPOutputStream(file), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
      add(tar, MANIFEST, manifest(draft));
      add(tar, PAGE, page(name, draft, metadata));
      add(tar, DataTxt.NAME, metadata);
      begin(tar, draft.fileName(), draft.size());
      Files.copy(draft.file(), tar);
      tar.closeArchiveEntry();
    }
    return new ConnectBundle(archive, draft, metadata);
  }

  private static void begin(TarArchiveOutputStream tar, String name, long size) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setSize(size);
    tar.putArchiveEntry(entry);
  }

  private static void add(TarArchiveOutputStream tar, String name, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    begin(tar, name, bytes.length);
    tar.write(bytes);
    tar.closeArchiveEntry();
  }

  /** These are the fields and values that R's pins sends. */
  private static String manifest(Draft draft) {
    return """
        {"version": 1, "locale": "en_US", "platform": "3.5.1",
         "metadata": {"appmode": "static", "primary_rmd": null, "primary_html": "index.html",
                      "content_category": "pin", "has_parameters": false},
         "packages": null, "files": %s, "users": null}
        """
        .formatted(Json.write(List.of(DataTxt.NAME, PAGE, draft.fileName())));
  }

  private static String page(String name, Draft draft, String metadata) {
    return """
        <!DOCTYPE html>
        <meta charset="utf-8">
        <title>%1$s</title>
        <h1>%1$s</h1>
        <p>%2$s</p>
        <p><a href="%3$s">Download</a></p>
        <pre>%4$s</pre>
        """
        .formatted(
            escape(name),
            escape(Objects.requireNonNullElse(draft.options().description, draft.title())),
            Addresses.encode(draft.fileName()),
            escape(metadata));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
