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
    Iterator<StructVector> shaped =
        shaper.finish(Lookahead.of(() -> withoutError(results.poll())), part);
    return Lookahead.of(() -> shaped.hasNext() ? withError(shaped.next(), null) : null);
  }

  @Override
  public List<StructVector> failed(PartInput part, String error) {
    ResultShaper.KeyRow keys = shaper.keyAlone(part.key());
    return List.of(
        withError(keys.row(), keys.hasAllKeys() ? error : part.description() + ": " + error));
  }

  /** The shaper would advise declaring such a column, which {@code tryApply} refuses. */
  private static @Nullable StructVector withoutError(@Nullable StructVector result) {
    if (result != null && result.size() > 0 && result.schema().has(Job.TryApply.ERROR.name())) {
      throw new Refusal(
          "the function returned a column `error`, but tryApply adds that column by itself",
          "Give yours another name.");
    }
    return result;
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
