package dev.kindling.internal.task;

import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The output of {@code applyColumns}: each row of the input, with the values of the result's row in
 * the same place. No row leaves before the whole result has been found to be in step.
 */
final class ColumnAdder implements Finisher {
  private static final String IN_STEP =
      "Values are added to rows by position, so return one row for each, in the order in which they came.";

  private final Schema visible;
  private final Schema added;
  private final Schema output;

  ColumnAdder(Job.AddColumns job) {
    this.visible = job.source().visible();
    this.added = job.declared();
    this.output = job.output();
  }

  @Override
  public Iterator<StructVector> finish(Lookahead<StructVector> results, PartInput part)
      throws InterruptedException {
    List<Frame> frames = results.stream().map(Frames::wrap).toList();
    StructVector result = Frames.unwrap(frames.isEmpty() ? Frame.of() : Frame.concat(frames));
    StructVector input = part.rows();
    if (result.size() != input.size()) {
      throw new Refusal(
          "the function was given " + rows(input.size()) + " and returned " + result.size(),
          IN_STEP + " To add or remove rows, use apply.");
    }
    requireColumns(result.schema());
    for (String name : result.schema().names()) {
      if (!added.has(name)) {
        requireUnchanged(name, column(input, name), column(result, name));
      }
    }
    return IntStream.rangeClosed(0, (input.size() - 1) / Job.BATCH_ROWS)
        .mapToObj(batch -> join(input, result, batch * Job.BATCH_ROWS))
        .iterator();
  }

  private static String rows(int count) {
    return count + (count == 1 ? " row" : " rows");
  }

  private static Vector column(StructVector rows, String name) {
    return rows.child(rows.schema().indexOf(name));
  }

  private void requireColumns(Schema result) {
    List<String> missing = added.names().stream().filter(name -> !result.has(name)).toList();
    List<String> extra =
        result.names().stream().filter(name -> !added.has(name) && !visible.has(name)).toList();
    if (!missing.isEmpty() || !extra.isEmpty()) {
      List<Field> made =
          result.fields().stream()
              .filter(field -> added.has(field.name()) || !visible.has(field.name()))
              .toList();
      throw ResultShaper.mismatch(added, result, missing, extra, Schema.of(made));
    }
  }

  /** Input columns that come back show whether the function has moved its rows. */
  @SuppressWarnings("ReferenceEquality") // Frame.with shares the columns that it keeps.
  private static void requireUnchanged(String name, Vector given, Vector returned) {
    for (int from = 0; given != returned && from < given.size(); ) {
      int to = from + Math.min(Job.BATCH_ROWS, given.size() - from);
      Vector before = given.slice(from, to).flat();
      Vector after;
      try {
        after = VectorBuilder.convert(returned.slice(from, to), given.type());
      } catch (ConversionException e) {
        throw changed(name, "as " + returned.type() + ", where it was given " + given.type());
      }
      for (int row = 0; row < before.size(); row++) {
        if (!before.sameKey(row, after, row)) {
          throw changed(
              name,
              "with %s in row %s, where it was given %s"
                  .formatted(
                      ValueText.brief(after.get(row)),
                      from + row,
                      ValueText.brief(before.get(row))));
        }
      }
      from = to;
    }
  }

  private static Refusal changed(String name, String how) {
    return new Refusal(
        "the function returned the input's column `" + name + "` " + how,
        IN_STEP
            + " For another order, arrange the table first. To replace the column, declare it.");
  }

  private StructVector join(StructVector input, StructVector result, int from) {
    int to = from + Math.min(Job.BATCH_ROWS, input.size() - from);
    Vector[] columns = new Vector[output.size()];
    for (int i = 0; i < columns.length; i++) {
      Field field = output.field(i);
      StructVector source = added.has(field.name()) ? result : input;
      columns[i] = ResultShaper.convert(column(source, field.name()).slice(from, to), field);
    }
    return StructVector.of(output, to - from, columns);
  }
}
