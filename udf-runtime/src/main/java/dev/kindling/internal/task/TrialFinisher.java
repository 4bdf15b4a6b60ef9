package dev.kindling.internal.task;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** The output of a trial run: the DDL of the first result that has columns. */
class TrialFinisher implements Finisher {
  /** Passes over the parts that fail. */
  private static final class Skipping extends TrialFinisher implements Finisher.Lenient {
    Skipping(Schema input) {
      super(input);
    }

    @Override
    public List<StructVector> failed(PartInput part, String error) {
      return List.of();
    }
  }

  private final Schema input;

  private TrialFinisher(Schema input) {
    this.input = input;
  }

  static Finisher of(Job.Trial job) {
    Schema input = job.source().visible();
    return job.skipsFailures() ? new Skipping(input) : new TrialFinisher(input);
  }

  @Override
  public Iterator<StructVector> finish(Lookahead<StructVector> results, PartInput part) {
    while (results.hasNext()) {
      Schema result = results.next().schema();
      if (result.size() > 0) {
        return List.of(describe(result, part.key().schema())).iterator();
      }
    }
    return Collections.emptyIterator();
  }

  private StructVector describe(Schema result, Schema keys) {
    Schema columns = ResultShaper.columnsFor(result, keys);
    List<String> untyped =
        result.fields().stream()
            .filter(field -> Types.contains(field.type(), DataType.Simple.NULL::equals))
            .filter(field -> !input.fields().contains(field))
            .map(Field::name)
            .toList();
    if (!untyped.isEmpty()) {
      throw new Refusal(
          "the trial run cannot tell the type of "
              + Names.list(untyped)
              + ", which held nothing but nulls",
          "Declare the columns, with the real type in place of void: \"" + columns + "\".");
    }
    return Frames.unwrap(Frame.row("columns", columns.toString()));
  }
}
