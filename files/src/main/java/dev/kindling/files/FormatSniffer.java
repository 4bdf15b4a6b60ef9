package dev.kindling.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kindling.internal.util.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a file's format. A binary format shows in the first bytes, whatever the file's name. */
final class FormatSniffer {
  private static final int HEAD_BYTES = 256;

  private static final Map<String, FileFormat> SIGNATURES =
      Map.of(
          "PAR1\u0015", FileFormat.PARQUET,
          "ARROW1\0\0", FileFormat.ARROW,
          "\u00FF\u00FF\u00FF\u00FF", FileFormat.ARROW_STREAM,
          "PK\3\4", FileFormat.XLSX,
          "X\n\0\0\0", FileFormat.RDS);

  /** Formats that people will try, each with the way to one that can be read. */
  private static final Map<String, String> REFUSALS =
      Map.of(
          "\u00D0\u00CF\u0011\u00E0",
          "this is an old .xls workbook, or one with a password. Save it as .xlsx, without one.",
          "RDX2\n",
          "this is an .RData workspace. Save the data frame alone, with saveRDS().",
          "RDX3\n",
          "this is an .RData workspace. Save the data frame alone, with saveRDS().",
          "FEA1\0",
          "this is version 1 of Feather. Write it again with pyarrow or R's arrow package.",
          "PARE\u0015",
          "this Parquet file is encrypted.",
          "Obj\1",
          "this is Avro. Let the cluster read it, with spark.read().",
          "SQLite format 3\0",
          "this is an SQLite database. Export a table as CSV or Parquet.");

  private static final Pattern JSON =
      Pattern.compile("(\u00EF\u00BB\u00BF)?\\s*(\\[\\s*\\]|(\\[\\s*)?\\{\\s*[\"}])");

  private FormatSniffer() {}

  static FileFormat formatOf(ByteSource bytes, String name, @Nullable FileFormat given)
      throws IOException {
    String head;
    try (InputStream in = bytes.open()) {
      head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    }
    for (Map.Entry<String, FileFormat> signature : SIGNATURES.entrySet()) {
      if (head.startsWith(signature.getKey())) {
        return signature.getValue();
      }
    }
    for (Map.Entry<String, String> refusal : REFUSALS.entrySet()) {
      if (head.startsWith(refusal.getKey())) {
        throw new IllegalArgumentException(refusal.getValue());
      }
    }
    if (given != null) {
      return given;
    }
    FileFormat byLook = JSON.matcher(head).lookingAt() ? FileFormat.JSON : FileFormat.CSV;
    FileFormat named = FileFormat.named(name).orElse(byLook);
    return named == FileFormat.CSV ? byLook : named;
  }
}
