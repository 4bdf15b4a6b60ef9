package dev.kindling.internal.task;

import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.Stream;

/** Turns a job and a task's input into the task's output, lazily. */
public final class Tasks {
  private Tasks() {}

  public static Iterator<StructVector> run(
      Job.OfTable job, Lookahead<StructVector> input, Host host) {
    if (job instanceof Job.Pack pack) {
      return new Packer(input, pack, host.partition());
    }
    GroupCursor cursor = new GroupCursor(input, job.source(), host);
    if (job instanceof Job.Apply apply) {
      return new Invoker(apply, cursor, new ResultShaper(apply.output()), host);
    }
    if (job instanceof Job.TryApply attempt) {
      return new Invoker(attempt, cursor, new TryFinisher(attempt), host);
    }
    if (job instanceof Job.AddColumns add) {
      return new Invoker(add, cursor, new ColumnAdder(add), host);
    }
    if (job instanceof Job.Trial trial) {
      return Stream.ofNullable(new Invoker(trial, cursor, TrialFinisher.of(trial), host).poll())
          .iterator();
    }
    if (job instanceof Job.Replay replay) {
      return replay(cursor, replay.part());
    }
    throw new IllegalArgumentException("no task is known for " + job.name());
  }

  private static Iterator<StructVector> replay(GroupCursor cursor, long part) {
    while (cursor.nextPart()) {
      if (cursor.id() == part) {
        return Lookahead.of(cursor::nextBatch).stream().map(cursor::shown).iterator();
      }
    }
    return Collections.emptyIterator();
  }
}
