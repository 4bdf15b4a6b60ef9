package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The typed rows of a CSV file or a sheet. Its memory does not grow with the file. */
public final class CsvRows implements BatchSource {
  private final Line.Cursor lines;
  private final CsvSurvey survey;
  private final List<CsvColumn> columns;
  private final boolean keepsEmptyRows;
  private final Schema schema;

  private CsvRows(
      Line.Cursor lines, CsvSurvey survey, List<CsvColumn> columns, boolean keepsEmptyRows) {
    this.lines = lines;
    this.survey = survey;
    this.columns = columns;
    this.keepsEmptyRows = keepsEmptyRows;
    this.schema =
        Schema.of(columns.stream().map(column -> new Field(column.name(), column.type())).toList());
  }

  /** Reads all lines once, to choose the types. */
  public static BatchSource open(Line.Source source, Dialect dialect, CsvSettings settings)
      throws IOException {
    CsvSurvey survey = CsvSurvey.of(source, dialect, settings);
    CsvColumns chooser = new CsvColumns(survey, settings);
    Map<Integer, CsvColumn> preferred = fitting(source, survey, chooser, settings);
    List<CsvColumn> columns = new ArrayList<>();
    for (int i = 0; i < chooser.names().size(); i++) {
      columns.add(preferred.containsKey(i) ? preferred.get(i) : chooser.choose(i));
    }
    chooser.explainNa(columns);
    boolean keepsEmptyRows = survey.emptyRows.areKept(survey, chooser.spellsNa, settings);
    return new CsvRows(source.open(), survey, columns, keepsEmptyRows);
  }

  /** The columns whose values all fit their preferred type. Finding them takes one more pass. */
  private static Map<Integer, CsvColumn> fitting(
      Line.Source source, CsvSurvey survey, CsvColumns chooser, CsvSettings settings)
      throws IOException {
    Map<Integer, CsvColumn> fitting = new HashMap<>();
    for (int i = 0; i < chooser.names().size(); i++) {
      DataType type = settings.preferredType(chooser.names().get(i));
      if (type != null
          && !(DateReading.reads(type) && survey.columns.get(i).dates.doubt() != null)) {
        fitting.put(i, chooser.declared(i, type));
      }
    }
    List<CsvColumn> open = new ArrayList<>(fitting.values());
    open.removeIf(column -> column.type() == DataType.Simple.STRING);
    try (Line.Cursor lines = source.open()) {
      for (Line line = lines.next(); line != null && !open.isEmpty(); line = lines.next()) {
        for (int i = open.size() - 1; i >= 0; i--) {
          if (line.number() > survey.header.line.number() && !fits(open.get(i), line, survey)) {
            fitting.remove(open.remove(i).position());
          }
        }
      }
    }
    return fitting;
  }

  private static boolean fits(CsvColumn column, Line row, CsvSurvey survey) {
    try {
      VectorBuilder.of(column.type(), 1).add(column.value(row, survey));
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable StructVector next() throws IOException {
    StructBuilder rows = new StructBuilder(schema, 16);
    for (Line line = lines.next(); line != null; line = lines.next()) {
      if (line.number() > survey.header.line.number() && survey.isRow(line, keepsEmptyRows)) {
        add(line, rows);
        if (BatchSource.isFull(rows)) {
          break;
        }
      }
    }
    return rows.size() == 0 ? null : rows.build();
  }

  private void add(Line row, StructBuilder rows) {
    for (CsvColumn column : columns) {
      try {
        rows.child(column.position()).add(column.value(row, survey));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            row.place() + ", column `" + column.name() + "`: " + e.getMessage(), e);
      }
    }
    rows.endRow();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
