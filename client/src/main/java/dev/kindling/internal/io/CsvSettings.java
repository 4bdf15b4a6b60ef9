package dev.kindling.internal.io;

import dev.kindling.frame.Schema;
import java.nio.charset.Charset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the user said about a CSV file. Null means that it is to be found out. */
public final class CsvSettings {
  public Schema types = Schema.of();
  public @Nullable Character delimiter;
  public @Nullable Character decimalMark;
  public @Nullable Integer skipLines;
  public @Nullable Charset charset;
  public Set<String> nulls = Set.of("NA");

  public CsvSettings copy() {
    CsvSettings copy = new CsvSettings();
    copy.types = types;
    copy.delimiter = delimiter;
    copy.decimalMark = decimalMark;
    copy.skipLines = skipLines;
    copy.charset = charset;
    copy.nulls = nulls;
    return copy;
  }
}
