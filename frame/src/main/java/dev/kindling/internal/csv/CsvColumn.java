package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the cells of one column become values.
 *
 * @param mark the decimal mark
 * @param nulls the texts that mean null
 */
record CsvColumn(String name, int position, DataType type, char mark, Set<String> nulls) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\[\\\\tnr]");

  /** As text, a cell keeps its spaces, and quotes protect "" and "NA". */
  @Nullable Object value(Line row, CsvSurvey survey) {
    String cell = survey.header.cell(row, position);
    String bare = CsvValues.trim(cell);
    boolean quoted = row.quoted().get(position);
    if (survey.escaped && !quoted && bare.equals(CsvSurvey.ESCAPED_NULL)) {
      return null;
    }
    if (type == Simple.STRING) {
      if (row.isInSheet() ? row.isLiteral(position) : quoted && survey.quotesMeanText) {
        return cell.isEmpty() && nulls.contains("") ? null : cell;
      }
      if (cell.isEmpty() || nulls.contains(bare)) {
        return null;
      }
      return survey.escaped ? unescape(cell) : cell;
    }
    if (bare.isEmpty() || nulls.contains(bare)) {
      return null;
    }
    return DateReading.reads(type)
        ? survey.columns.get(position).dates.parse(bare, type)
        : CsvValues.convert(bare, type, mark);
  }

  private static String unescape(String cell) {
    return cell.indexOf('\\') < 0
        ? cell
        : ESCAPE
            .matcher(cell)
            .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes()));
  }
}
