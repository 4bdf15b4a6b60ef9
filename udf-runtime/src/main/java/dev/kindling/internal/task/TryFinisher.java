package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The output of {@code tryApply}: that of {@code apply}, and a last column for the error. */
final class TryFinisher implements Finisher.Lenient {
  private final ResultShaper shaper;
  private final Schema output;

  TryFinisher(Job.TryApply job) {
    this.shaper = new ResultShaper(job.declared());
    this.output = job.output();
  }

  @Override
  public Iterator<StructVector> finish(Lookahead<StructVector> results, PartInput part) {
    Iterator<StructVector> shaped = shaper.finish(results, part);
    return Lookahead.of(() -> shaped.hasNext() ? withError(shaped.next(), null) : null);
  }

  @Override
  public List<StructVector> failed(PartInput part, String error) {
    return List.of(withError(shaper.keyAlone(part.key()), error));
  }

  private StructVector withError(StructVector rows, @Nullable String error) {
    VectorBuilder errors = VectorBuilder.of(Simple.STRING, rows.size());
    for (int row = 0; row < rows.size(); row++) {
      errors.add(error);
    }
    Vector[] columns = new Vector[output.size()];
    Arrays.setAll(columns, i -> i < rows.schema().size() ? rows.child(i) : errors.build());
    return StructVector.of(output, rows.size(), columns);
  }
}
