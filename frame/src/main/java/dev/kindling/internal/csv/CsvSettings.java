package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Names;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the user said about a file. Null means that it is to be found out. */
public final class CsvSettings {
  public Schema types = Schema.of();
  public Schema tableTypes = Schema.of();

  /** The types that columns get if all their values fit. */
  public Schema preferredTypes = Schema.of();

  public @Nullable Character delimiter;
  public @Nullable Character decimalMark;
  public @Nullable DateOrder dateOrder;
  public @Nullable Integer skipLines;
  public @Nullable Boolean keepsEmptyRows;
  public @Nullable Charset charset;
  public @Nullable Set<String> nulls;

  /** Takes a sentence about each guess that the user may want to overrule. */
  public Consumer<String> notes = note -> {};

  public CsvSettings copy() {
    CsvSettings copy = new CsvSettings();
    copy.types = types;
    copy.tableTypes = tableTypes;
    copy.preferredTypes = preferredTypes;
    copy.delimiter = delimiter;
    copy.decimalMark = decimalMark;
    copy.dateOrder = dateOrder;
    copy.skipLines = skipLines;
    copy.keepsEmptyRows = keepsEmptyRows;
    copy.charset = charset;
    copy.nulls = nulls;
    copy.notes = notes;
    return copy;
  }

  public void setTypes(String columns) {
    try {
      types = Schema.parse(columns);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "`types` is not Spark DDL such as \"id long, x double\": " + e.getMessage(), e);
    }
  }

  public void setDecimalMark(char mark) {
    if (mark != '.' && mark != ',') {
      throw new IllegalArgumentException("the decimal mark is a point or a comma, not " + mark);
    }
    decimalMark = mark;
  }

  public void setSkipLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("the number of lines to skip cannot be " + lines);
    }
    skipLines = lines;
  }

  /** The type that a column must have, if one is named. */
  public @Nullable DataType declaredType(String name) {
    return types.has(name) ? types.field(name).type() : typeIn(tableTypes, name);
  }

  public @Nullable DataType preferredType(String name) {
    return declaredType(name) != null ? null : typeIn(preferredTypes, name);
  }

  private static @Nullable DataType typeIn(Schema table, String name) {
    for (Field field : table.fields()) {
      if (field.name().equalsIgnoreCase(name)) {
        return field.type();
      }
    }
    return null;
  }

  /** Refuses a declared type for a column that the file does not have. */
  public void requireDeclaredIn(List<String> names) {
    for (String declared : types.names()) {
      if (!names.contains(declared)) {
        throw new IllegalArgumentException(
            "`types` does not fit the header: " + Names.unknownColumn(declared, names));
      }
    }
  }
}
