package dev.kindling.internal.csv;

import dev.kindling.frame.Schema;
import java.nio.charset.Charset;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the user said about a CSV file. Null means that it is to be found out. */
public final class CsvSettings {
  public Schema types = Schema.of();
  public Schema tableTypes = Schema.of();
  public @Nullable Character delimiter;
  public @Nullable Character decimalMark;
  public @Nullable Integer skipLines;
  public @Nullable Charset charset;
  public Set<String> nulls = Set.of("NA");

  /** Takes a sentence about each guess that the user may want to overrule. */
  public Consumer<String> notes = note -> {};

  public CsvSettings copy() {
    CsvSettings copy = new CsvSettings();
    copy.types = types;
    copy.tableTypes = tableTypes;
    copy.delimiter = delimiter;
    copy.decimalMark = decimalMark;
    copy.skipLines = skipLines;
    copy.charset = charset;
    copy.nulls = nulls;
    copy.notes = notes;
    return copy;
  }
}
