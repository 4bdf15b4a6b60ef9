package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.csv.ColumnProfile.Example;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.util.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each column of a file its declared type, or the one that changes none of its values. */
final class CsvColumns {
  private static final Set<String> NA = Set.of(CsvSurvey.NA);

  private final CsvSurvey survey;
  private final CsvSettings settings;
  private final List<String> names;
  private final long needPoint;
  private final long needComma;
  private final boolean showsDecimalComma;

  /** Whether the file shows that it spells a missing value NA. */
  final boolean spellsNa;

  CsvColumns(CsvSurvey survey, CsvSettings settings) {
    this.survey = survey;
    this.settings = settings;
    this.names = survey.header.names(survey.columns.size(), settings);
    settings.requireDeclaredIn(names);
    DateReading.agree(survey.columns.stream().map(column -> column.dates).toList());
    needPoint = survey.columns.stream().filter(CsvColumns::needsPoint).count();
    needComma = survey.columns.stream().filter(CsvColumns::needsComma).count();
    showsDecimalComma =
        survey.columns.stream()
                .anyMatch(column -> needsComma(column) && !column.withComma.couldBeLists)
            || (needPoint == 0
                && needComma > 0
                && (survey.dialect.delimiter() == ';' || needComma > 1));
    spellsNa = findsNaAsNull();
  }

  private static boolean needsPoint(ColumnProfile column) {
    return column.withPoint.allNumbers && !column.withComma.allNumbers;
  }

  private static boolean needsComma(ColumnProfile column) {
    return column.withComma.allNumbers && !column.withPoint.allNumbers;
  }

  private boolean findsNaAsNull() {
    boolean alone = names.size() == 1;
    for (int i = 0; i < names.size(); i++) {
      ColumnProfile column = survey.columns.get(i);
      DataType declared = settings.declaredType(names.get(i));
      boolean isTyped =
          (declared != null && declared != Simple.STRING)
              || (column.values > 0 && column.odd == null && !column.hasLiteral);
      boolean hasNa = column.bareNa != null || column.quotedNa != null;
      if ((isTyped && hasNa)
          || column.setsNaApart(alone)
          || (alone && column.values == 0 && column.bareNa != null)) {
        return true;
      }
    }
    return survey.hasRowOfNa;
  }

  /** The column with a type that the user or a table names. */
  CsvColumn declared(int position, DataType type) {
    String name = names.get(position);
    ColumnProfile column = survey.columns.get(position);
    if (DateReading.reads(type) && column.dates.doubt() != null) {
      throw new IllegalArgumentException("column `" + name + "`: " + column.dates.doubt());
    }
    char mark = type.isNumeric() ? decimalMark(position, true) : '.';
    Set<String> nulls = type == Simple.STRING && !spellsNa ? Set.of() : NA;
    return new CsvColumn(
        name, position, type, mark, Objects.requireNonNullElse(settings.nulls, nulls));
  }

  List<String> names() {
    return names;
  }

  /** The column with its declared type, or else the best one. */
  CsvColumn choose(int position) {
    DataType declared = settings.declaredType(names.get(position));
    return declared(position, declared != null ? declared : infer(position));
  }

  private DataType infer(int position) {
    ColumnProfile column = survey.columns.get(position);
    String name = names.get(position);
    if (column.values == 0 || column.hasLiteral) {
      return Simple.STRING;
    }
    if (column.dates.isPossible()) {
      if (column.dates.doubt() == null) {
        return column.dates.type();
      }
      settings.notes.accept("Column `" + name + "` stays text: " + column.dates.doubt());
      return Simple.STRING;
    }
    if (column.onlyTextCells) {
      if (column.odd == null || column.looksTyped()) {
        settings.notes.accept(
            "Column `%s` stays text, as the sheet has it. To convert it, declare its type (types, --types)."
                .formatted(name));
      }
      return Simple.STRING;
    }
    NumberReading numbers =
        decimalMark(position, false) == '.' ? column.withPoint : column.withComma;
    if (numbers.fits()) {
      return numbers.longs ? Simple.LONG : Simple.DOUBLE;
    }
    if (column.booleans) {
      return Simple.BOOLEAN;
    }
    explainText(name, column.odd != null ? column.odd : column.marked, column);
    return Simple.STRING;
  }

  /** Says why a column that looks like numbers or dates stays text. */
  private void explainText(String name, @Nullable Example odd, ColumnProfile column) {
    if (odd != null && column.looksTyped()) {
      settings.notes.accept(
          "Column `%s` stays text, because of %s on %s. To convert it, declare its type, name that value as a null, or use tryCast or toDate."
              .formatted(name, Json.quote(ValueText.brief(odd.text())), odd.place()));
    }
  }

  /**
   * The mark under which a column's numbers make sense. If both do, the rest of the file decides.
   */
  private char decimalMark(int position, boolean isNumeric) {
    ColumnProfile column = survey.columns.get(position);
    Example marked = column.marked;
    if (survey.header.line.isInSheet()) {
      return '.';
    }
    if (settings.decimalMark != null) {
      return settings.decimalMark;
    }
    if (marked == null || !column.withComma.allNumbers) {
      return '.';
    }
    if (needsComma(column)) {
      if (isNumeric || showsDecimalComma) {
        return ',';
      }
      if (needPoint > 0) {
        return '.';
      }
      throw doubt(
          position,
          marked,
          " may be a number with a decimal comma, or a list. Name the decimal mark (decimalMark, --decimal-mark): with a point, a list stays text.");
    }
    if (showsDecimalComma != (needPoint > 0)) {
      return showsDecimalComma ? ',' : '.';
    }
    if (survey.dialect.delimiter() != ';' && !showsDecimalComma && !marked.text().contains(",")) {
      return '.';
    }
    throw doubt(
        position,
        marked,
        " may have a fraction or be in the thousands. Name the decimal mark (decimalMark, --decimal-mark).");
  }

  private IllegalArgumentException doubt(int position, Example cell, String choice) {
    return new IllegalArgumentException(
        cell.place() + ", column `" + names.get(position) + "`: " + cell.text() + choice);
  }

  /** Says what became of NA and "" in the columns of text. */
  void explainNa(List<CsvColumn> chosen) {
    if (chosen.size() == 1
        && chosen.get(0).type() == Simple.STRING
        && survey.columns.get(0).hasEmptyText
        && survey.quotesMeanText
        && settings.nulls == null) {
      settings.notes.accept(
          "\"\" is read as the empty text. In a file of one column pandas writes null that way too; to make it null, use nulls(\"\") or --null ''.");
    }
    List<String> affected = new ArrayList<>();
    for (CsvColumn column : chosen) {
      ColumnProfile profile = survey.columns.get(column.position());
      if (column.type() == Simple.STRING
          && (profile.bareNa != null || (profile.quotedNa != null && !survey.quotesMeanText))) {
        affected.add(column.name());
      }
    }
    if (!affected.isEmpty()) {
      settings.notes.accept(
          (spellsNa
                  ? "NA is null in the text of %s, since the file spells missing values that way. To keep it, name the texts that mean null (nulls, --null)."
                  : "NA stays text in %s, since nothing shows that the file spells missing values that way. To make it null, use nulls(\"NA\") or --null NA.")
              .formatted(Names.list(affected)));
    }
  }
}
