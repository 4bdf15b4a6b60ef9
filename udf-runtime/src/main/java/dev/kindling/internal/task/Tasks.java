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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a job and a task's input into the task's output, lazily. */
public final class Tasks {
  private Tasks() {}

  public static Iterator<StructVector> run(
      Job.OfTable job, Lookahead<StructVector> input, Host host) {
    if (job instanceof Job.Pack pack) {
      return new Packer(input, pack.source());
    }
    if (job instanceof Job.Apply apply) {
      ResultShaper shaper = new ResultShaper(apply.output());
      Invoker invoker =
          new Invoker(apply.code(), apply.shape(), new Parts(input, apply.source(), host), host);
      return Lookahead.of(() -> invoker.next(shaper::shape));
    }
    if (job instanceof Job.Trial trial) {
      Invoker invoker =
          new Invoker(trial.code(), trial.shape(), new Parts(input, trial.source(), host), host);
      return Stream.ofNullable(
              invoker.next((result, key) -> describe(result, key, trial.source().visible())))
          .iterator();
    }
    Job.Replay replay = (Job.Replay) job;
    Parts parts = new Parts(input, replay.source(), host);
    while (parts.nextPart()) {
      if (parts.id() == replay.part()) {
        return Lookahead.of(parts::nextBatch);
      }
    }
    return Collections.emptyIterator();
  }

  private static @Nullable StructVector describe(
      StructVector result, StructVector key, Schema input) {
    if (result.schema().size() == 0) {
      return null;
    }
    Schema columns = ResultShaper.columnsFor(result.schema(), key.schema());
    List<String> untyped =
        result.schema().fields().stream()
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
