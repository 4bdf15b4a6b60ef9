package dev.kindling.cli;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.kindling.tools.Outputs;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The file that {@code -o} names, whose ending must not promise another format than it holds. */
record OutputFile(Path path, Format format, boolean gzipped) {
  private static final Map<String, Format> ENDINGS =
      Map.ofEntries(
          Map.entry("csv", Format.CSV),
          Map.entry("tsv", Format.TAB),
          Map.entry("tab", Format.TAB),
          Map.entry("json", Format.JSON),
          Map.entry("jsonl", Format.JSONL),
          Map.entry("ndjson", Format.JSONL),
          Map.entry("md", Format.MARKDOWN),
          Map.entry("markdown", Format.MARKDOWN),
          Map.entry("arrows", Format.ARROW),
          Map.entry("arrow", Format.FEATHER),
          Map.entry("feather", Format.FEATHER),
          Map.entry("ipc", Format.FEATHER),
          Map.entry("parquet", Format.PARQUET),
          Map.entry("pq", Format.PARQUET),
          Map.entry("xlsx", Format.XLSX));

  /** These promise nothing but text. */
  private static final Set<String> PLAIN = Set.of("", "txt", "text", "out", "log", "table");

  private static final Set<String> FOREIGN =
      Set.of(
          "orc", "avro", "xls", "ods", "rds", "rdata", "pkl", "h5", "sav", "dta", "db", "sqlite",
          "duckdb", "xml", "html", "htm", "yaml", "yml", "pdf", "zip", "tar", "tgz", "bz2", "xz",
          "zst", "lz4", "snappy", "7z", "gz");

  static OutputFile of(Path path, @Nullable Format asked) {
    boolean gzipped = ending(path).equals("gz");
    String ending =
        gzipped ? ending(Path.of(MoreFiles.getNameWithoutExtension(path))) : ending(path);
    Format promised = ENDINGS.get(ending);
    if (FOREIGN.contains(ending)
        || (asked == null && promised == null && !PLAIN.contains(ending))) {
      throw new IllegalArgumentException(
          "-o cannot write .%s files.\n  It writes .parquet and .xlsx; and .csv, .tsv, .json, .jsonl, .md, .arrow, .arrows and .txt, each also with .gz.%s"
              .formatted(
                  ending, FOREIGN.contains(ending) ? "" : " For another ending, give --format."));
    }
    if (promised == null) {
      return new OutputFile(path, asked == null ? Format.TABLE : asked, gzipped);
    }
    if (gzipped && (promised == Format.PARQUET || promised == Format.XLSX)) {
      throw new IllegalArgumentException(
          "." + ending + " files are compressed already. Leave out .gz.");
    }
    if (asked == Format.TSV && promised == Format.TAB) {
      return new OutputFile(path, asked, gzipped);
    }
    if (asked != null
        && asked != promised
        && !(asked == Format.ARROW && promised == Format.FEATHER)) {
      throw new IllegalArgumentException(
          "--format %s does not suit the ending .%s. Change one of them."
              .formatted(Ascii.toLowerCase(asked.name()), ending));
    }
    return new OutputFile(path, promised, gzipped);
  }

  /** What follows the last dot, unless that is a number or a date. */
  private static String ending(Path path) {
    String ending = Ascii.toLowerCase(MoreFiles.getFileExtension(path));
    return ending.matches("[-_\\d]*") ? "" : ending;
  }

  void write(Outputs.Content plain) throws IOException {
    Outputs.Content content = gzipped ? out -> compress(plain, out) : plain;
    Path descriptor = openDescriptor();
    if (descriptor == null) {
      Outputs.writeAtomically(path, content);
    } else if (descriptor.toString().matches(".*/(stdout|1)")) {
      Stdout.write(content);
    } else {
      try (OutputStream out =
          new BufferedOutputStream(new FileOutputStream(descriptor.toFile(), true))) {
        content.writeTo(out);
      }
    }
  }

  private static void compress(Outputs.Content plain, OutputStream out) throws IOException {
    GZIPOutputStream zipped = new GZIPOutputStream(out, 1 << 16);
    plain.writeTo(zipped);
    zipped.finish();
  }

  /** A name such as /dev/stdout stands for what the shell opened, which must not be replaced. */
  private @Nullable Path openDescriptor() throws IOException {
    Path name = path.toAbsolutePath().normalize();
    for (int links = 0; links < 40; links++) {
      if (name.toString().matches("/dev/std(out|err)|/(dev|proc/self)/fd/\\d+")) {
        return name;
      }
      if (!Files.isSymbolicLink(name)) {
        break;
      }
      name = name.resolveSibling(Files.readSymbolicLink(name)).normalize();
    }
    return null;
  }
}
