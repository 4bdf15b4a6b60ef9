package dev.kindling.internal.scoring;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.util.Names;
import dev.kindling.udf.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a model's predictions beside their rows. The rows themselves never pass through the model,
 * so they come back exactly as they were.
 */
public final class ScoringRunner implements FunctionRunner {
  private final Predictor predictor;
  private final String model;
  private final @Nullable Schema declared;
  private boolean addsColumns;

  public ScoringRunner(Predictor predictor, String model, @Nullable Schema declared) {
    this.predictor = predictor;
    this.model = model;
    this.declared = declared;
  }

  @Override
  public void keepRowsInStep() {
    addsColumns = true;
  }

  /** A partition streams through, so that it may be of any size. A group is scored whole. */
  @Override
  public Stream<Frame> run(Input input) throws InterruptedException {
    Part part = input.part();
    if (addsColumns || part.key().schema().size() > 0) {
      return Stream.of(score(input.whole(), part));
    }
    return input.batches().map(batch -> scoreUnchecked(batch, part));
  }

  private Frame scoreUnchecked(Frame rows, Part part) {
    try {
      return score(rows, part);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("scoring was interrupted");
    }
  }

  /** The rows and their predictions, or for {@code applyColumns} the predictions alone. */
  public Frame score(Frame rows, Part part) throws InterruptedException {
    if (rows.rowCount() == 0) {
      return rows;
    }
    List<Field> wanted = wanted(rows.schema());
    Frame predictions = predictor.predict(rows, part, wanted);
    if (predictions.rowCount() != rows.rowCount()) {
      throw new IllegalStateException(
          "%s gave %s predictions for %s rows, so they cannot be matched.\n  A model may drop rows with nulls. Filter those out first."
              .formatted(model, predictions.rowCount(), rows.rowCount()));
    }
    List<Column> added = named(predictions, wanted);
    if (addsColumns) {
      return Frame.of(added);
    }
    for (Column column : added) {
      if (rows.schema().has(column.name())) {
        throw new IllegalArgumentException(
            "%s adds the column `%s`, which the input already has.\n  Rename or drop that one, or name the new one with applyColumns."
                .formatted(model, column.name()));
      }
    }
    return Frame.of(Stream.concat(rows.columns().stream(), added.stream()).toList());
  }

  /** The declared columns that the input does not fill. */
  private List<Field> wanted(Schema input) {
    return declared == null
        ? List.of()
        : declared.fields().stream()
            .filter(field -> addsColumns || !input.has(field.name()))
            .toList();
  }

  /** Gives predictions the declared names: those that differ only in punctuation, or a lone one. */
  private static List<Column> named(Frame predictions, List<Field> open) {
    if (open.isEmpty()) {
      return predictions.columns();
    }
    if (predictions.columns().stream().allMatch(column -> column.type() == DataType.Simple.NULL)) {
      // R's API leaves a missing value out of its row, so these rows did not tell their columns.
      List<?> nulls = Collections.nCopies(predictions.rowCount(), null);
      return open.stream().map(field -> Column.of(field.name(), field.type(), nulls)).toList();
    }
    if (open.size() == 1 && predictions.columnCount() == 1) {
      return List.of(predictions.column(0).as(open.get(0).name()));
    }
    List<String> spare = new ArrayList<>(open.stream().map(Field::name).toList());
    spare.removeAll(predictions.columnNames());
    List<Column> named = new ArrayList<>();
    for (Column column : predictions.columns()) {
      String name = Schema.of(open).has(column.name()) ? null : Names.match(column.name(), spare);
      spare.remove(name);
      named.add(name == null ? column : column.as(name));
    }
    return named;
  }

  @Override
  public void close() {
    predictor.close();
  }
}
