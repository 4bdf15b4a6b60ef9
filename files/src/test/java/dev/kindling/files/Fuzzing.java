package dev.kindling.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * The target of {@code files/fuzz}, and of the seeded test of damaged files. Any bytes must give
 * rows that can be printed, or a clear error.
 */
public final class Fuzzing {
  /** What a reader says when the JDK's own exception has slipped through. */
  private static final Pattern UNCLEAR =
      Pattern.compile("[^:]*: (null|For input string.*|Index .*|Illegal[^:]*|Range .*|len < 0)");

  private static String ending = "";

  private Fuzzing() {}

  /** Takes the ending of the files to make, and a folder to fill with first inputs. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    ending = arguments[0];
    for (Path sample : Samples.all()) {
      if (kindOf(sample).equals(ending)) {
        Files.write(Path.of(arguments[1], sample.getFileName().toString()), seed(sample));
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    read(input, ending);
  }

  /** The reader that a sample is for. */
  static String kindOf(Path sample) {
    return switch (FileFormat.of(sample).orElse(FileFormat.RDS)) {
      case CSV, TSV -> "csv";
      case JSON, JSONL -> "json";
      case ARROW, ARROW_STREAM -> "arrow";
      case PARQUET -> "parquet";
      case XLSX -> "xlsx";
      case RDS -> "rds";
    };
  }

  /** A workbook is changed as its unpacked parts, since nearly any change would break the zip. */
  static byte[] seed(Path sample) throws IOException {
    if (!kindOf(sample).equals("xlsx")) {
      return Files.readAllBytes(sample);
    }
    ByteArrayOutputStream parts = new ByteArrayOutputStream();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(sample))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (!entry.getName().matches(".*(theme|docProps|Content_Types).*")) {
          parts.writeBytes((entry.getName() + "\0").getBytes(UTF_8));
          zip.transferTo(parts);
          parts.write(0);
        }
      }
    }
    return parts.toByteArray();
  }

  private static byte[] zipped(byte[] input) throws IOException {
    String[] parts = new String(input, ISO_8859_1).split("\0", -1);
    Set<String> names = new HashSet<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(0);
      for (int i = 0; i + 1 < parts.length; i += 2) {
        if (parts[i].length() < 200 && names.add(parts[i])) {
          zip.putNextEntry(new ZipEntry(parts[i]));
          zip.write(parts[i + 1].getBytes(ISO_8859_1));
        }
      }
    }
    return bytes.toByteArray();
  }

  /** Whether the input gave rows. JSON is read under each of its endings by turns. */
  static boolean read(byte[] input, String kind) throws IOException {
    boolean lines = kind.equals("json") && input.length % 2 == 1;
    Path file = Files.createTempFile("fuzz", lines ? ".jsonl" : "." + kind);
    try {
      Files.write(file, kind.equals("xlsx") ? zipped(input) : input);
      try (FileBatches batches = DataFiles.options().open(file)) {
        Iterator<Frame> frames = batches.iterator();
        // A few bytes may stand for billions of rows.
        for (int i = 0; i < 3 && frames.hasNext(); i++) {
          String unused = frames.next().toString(20);
        }
      }
      return true;
    } catch (IllegalArgumentException e) {
      String message = String.valueOf(e.getMessage());
      if (!message.startsWith(file + ": ") || UNCLEAR.matcher(message).matches()) {
        throw e;
      }
      return false;
    } finally {
      Files.delete(file);
    }
  }
}
