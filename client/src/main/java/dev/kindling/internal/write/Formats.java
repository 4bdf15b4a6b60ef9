package dev.kindling.internal.write;

import com.google.common.base.Ascii;
import java.util.Set;

/** The kinds of format, by how their writes can be made safe. */
final class Formats {
  // Two kinds of Hive's text files, for which Spark has no names.
  static final String HIVE_TEXT = "hive text";
  static final String HIVE_CSV = "hive csv";

  private static final Set<String> PLAIN_FILES =
      Set.of("parquet", "orc", "avro", "csv", "json", "xml", "text", "hive");

  private Formats() {}

  /** The short name, also for one that is given as its class or package. */
  static String name(String given) {
    return Ascii.toLowerCase(given)
        .replaceFirst(
            "^(?:org\\.apache\\.spark|com\\.databricks\\.spark)\\..*\\b(parquet|orc|avro|csv|json|xml|jdbc|delta)\\b.*",
            "$1");
  }

  /** A folder of files with no log: whatever lies in it is the data. */
  static boolean isPlainFiles(String format) {
    return PLAIN_FILES.contains(format);
  }

  /** A format that commits each write whole, and can merge. */
  static boolean isTransactional(String format) {
    return format.equals("delta") || format.equals("iceberg");
  }
}
