package dev.kindling.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.tools.Texts;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the first text of a CSV result that a spreadsheet would run as a formula. */
final class FormulaWatch {
  private static final Pattern FORMULA =
      Pattern.compile("\\s*(?![-+][\\d.,]+$|-+$)[=+\\-@].+", Pattern.DOTALL);

  private final Consumer<String> warn;
  private boolean found;

  private FormulaWatch(Consumer<String> warn) {
    this.warn = warn;
  }

  /** The same frames, which give one warning as they pass if they hold such a text. */
  static Iterable<Frame> over(Schema schema, Iterable<Frame> frames, Consumer<String> warn) {
    FormulaWatch watch = new FormulaWatch(warn);
    watch.look("The header", schema.names());
    return Iterables.transform(frames, watch::look);
  }

  private Frame look(Frame frame) {
    for (Column column : frame.columns()) {
      if (column.type() == DataType.Simple.STRING) {
        look("Column `" + column.name() + "`", column.values());
      }
    }
    return frame;
  }

  private void look(String place, List<?> values) {
    for (int i = 0; !found && i < values.size(); i++) {
      if (values.get(i) instanceof String text && FORMULA.matcher(text).matches()) {
        found = true;
        warn.accept(
            "%s has the text %s, which a spreadsheet would open as a formula. This output keeps it exactly; for a spreadsheet, write .xlsx, where text stays text."
                .formatted(Texts.escape(place), Texts.json(Ascii.truncate(text, 40, "..."))));
      }
    }
  }
}
