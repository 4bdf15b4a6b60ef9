package dev.kindling.pins;

import dev.kindling.files.DataFiles;
import dev.kindling.files.FileFormat;
import dev.kindling.frame.Frame;
import dev.kindling.internal.rds.RFrameWriter;
import dev.kindling.internal.rds.RValue;
import dev.kindling.internal.rds.RdsReader;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Frames;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Turns the files of a pin into a frame, and a frame into the file of a pin. */
final class PinFrames {
  /** The types of tables, the most exact first. */
  private static final List<String> TYPES = List.of("parquet", "arrow", "rds", "json", "csv");

  private PinFrames() {}

  static Frame read(Store.Pin pin) throws IOException {
    PinMeta meta = pin.meta();
    String type = meta.type().equals("feather") ? "arrow" : meta.type();
    if (ModelPins.isModel(meta)) {
      throw notATable(
          meta, "is a model", "Score with it through Vetiver.model or `kindling score`.");
    }
    if (type.matches("files?")) {
      if (meta.files().size() > 1) {
        throw notATable(meta, "has several files: " + Names.list(meta.files()), "Download it.");
      }
      return DataFiles.read(pin.fetch().files().get(0));
    }
    // R can write one table in several types, and its legacy type `table` holds an rds and a CSV.
    if (meta.files().size() > 1 || type.matches("table|default")) {
      for (String candidate : TYPES) {
        List<String> files =
            meta.files().stream().filter(file -> hasEnding(file, candidate)).toList();
        if (files.size() == 1) {
          return DataFiles.read(pin.fetch().files().get(meta.files().indexOf(files.get(0))));
        }
      }
      throw notATable(
          meta, "has no single table among " + Names.list(meta.files()), "Download it.");
    }
    if (!TYPES.contains(type)) {
      throw notATable(
          meta,
          "is of type " + type,
          "Download it, or pin it as one of " + Names.list(TYPES) + ".");
    }
    return readAs(type, pin.fetch().files().get(0));
  }

  /** The type decides, since early versions of Python's pins gave files no ending. */
  private static Frame readAs(String type, Path file) {
    return DataFiles.options().format(format(type)).load(file);
  }

  private static FileFormat format(String type) {
    return FileFormat.valueOf(type.toUpperCase(Locale.ROOT));
  }

  static boolean hasEnding(String file, String type) {
    return file.toLowerCase(Locale.ROOT).endsWith("." + type);
  }

  private static IllegalArgumentException notATable(PinMeta meta, String what, String fix) {
    return new IllegalArgumentException(
        "the pin `" + meta.name() + "` " + what + ", and cannot be read as a frame.\n  " + fix);
  }

  static Draft.Maker maker(String name, Frame frame, PinOptions options) {
    String type = Objects.requireNonNullElse(options.type, "parquet");
    if (!TYPES.contains(type)) {
      throw new IllegalArgumentException(
          "a frame cannot be pinned as `" + type + "`.\n  types: " + Names.list(TYPES));
    }
    String title =
        "%s: a pinned %s x %s data frame".formatted(name, frame.rowCount(), frame.columnCount());
    return folder -> {
      Path file = folder.resolve(name + "." + type);
      if (type.equals("rds")) {
        writeRds(frame, file);
      } else {
        DataFiles.write(frame, file);
      }
      return Draft.of(file, type, title, options);
    };
  }

  private static void writeRds(Frame frame, Path file) throws IOException {
    try (OutputStream out =
        new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      RFrameWriter.check(Frames.unwrap(frame));
      new RFrameWriter(out, ByteOrder.BIG_ENDIAN).write(Frames.unwrap(frame));
    } catch (ConversionException e) {
      throw new IllegalArgumentException(
          "a value would change in an rds file, in " + e.getMessage() + ".\n  Pin it as parquet.");
    }
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file), 1 << 16)) {
      RValue written = RdsReader.read(in, Long.MAX_VALUE);
      for (int i = 0; i < frame.columnCount(); i++) {
        if (holdsNumbersAsText(written.items().get(i))) {
          throw new IllegalArgumentException(
              "column `%s` has numbers with more digits than R's doubles hold.\n  Pin it as parquet, or make the column text."
                  .formatted(frame.columnNames().get(i)));
        }
      }
    }
  }

  /** The writer gives such numbers a class that only Kindling's own R workers know. */
  private static boolean holdsNumbersAsText(RValue value) {
    return value.inherits("exact_number")
        || value.items().stream().anyMatch(PinFrames::holdsNumbersAsText);
  }

  /** A file as it is. R finds a pin's file by the ending that its type has. */
  static Draft.Maker maker(String name, Path source, PinOptions options) {
    String type = Objects.requireNonNullElse(options.type, "file");
    if (!Files.isRegularFile(source)) {
      throw new IllegalArgumentException("there is no file " + source.toAbsolutePath() + ".");
    }
    String fileName =
        type.equals("file") ? String.valueOf(source.getFileName()) : name + "." + type;
    if (!type.matches("[a-z0-9]+")
        || !DataTxt.isFileName(fileName)
        || fileName.equalsIgnoreCase(DataTxt.NAME)) {
      throw new IllegalArgumentException(
          "a pin cannot hold a file named `"
              + fileName
              + "`. Rename the file, or choose another type.");
    }
    return folder -> {
      Path file = folder.resolve(fileName);
      // The copy gets the usual permissions, where Files.copy(Path, Path) would keep private ones.
      try (OutputStream out = Files.newOutputStream(file)) {
        Files.copy(source, out);
      }
      return Draft.of(file, type, name + ": a pinned file", options);
    };
  }
}
