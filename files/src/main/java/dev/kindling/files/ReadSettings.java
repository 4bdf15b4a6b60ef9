package dev.kindling.files;

import dev.kindling.internal.csv.CsvSettings;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the user said about a file. Null means that it is to be found out. */
final class ReadSettings {
  CsvSettings cells = new CsvSettings();
  @Nullable FileFormat format;
  @Nullable String sheet;
  DoubleConsumer progress = share -> {};

  ReadSettings() {
    cells.notes = note -> LoggerFactory.getLogger("dev.kindling").info(note);
  }

  ReadSettings copy() {
    ReadSettings copy = new ReadSettings();
    copy.cells = cells.copy();
    copy.format = format;
    copy.sheet = sheet;
    copy.progress = progress;
    return copy;
  }
}
