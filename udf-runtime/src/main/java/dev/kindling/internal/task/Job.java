package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the client asks the executors to do with the rows of one plan step. */
public sealed interface Job extends Serializable {
  /** A power of two, so that a row of a whole partition is found with a shift. */
  int BATCH_ROWS = 8192;

  /** The name of the step, which is the same whenever the same plan is sent. */
  String name();

  /** The columns that come in. */
  Schema input();

  /** The columns that go out. */
  Schema output();

  /** A job that takes a table's rows, a partition at a time. */
  sealed interface OfTable extends Job {
    Source source();

    @Override
    default Schema input() {
      return source().packed() ? Packer.BLOCKS : source().columns();
    }

    /** The most rows that it wants in one batch of its input. A block is a batch already. */
    default int batchRows() {
      return source().packed() ? 1 : BATCH_ROWS;
    }
  }

  /** Packs rows into blocks by the hash of their keys, for a shuffle that costs by the block. */
  record Pack(String name, Source source, int tasks) implements OfTable {
    /** The job whose blocks another one takes. */
    public static Pack before(OfTable job, int tasks) {
      return new Pack(job.name() + ".pack" + tasks, job.source(), tasks);
    }

    @Override
    public int batchRows() {
      return Packer.roundRows(tasks);
    }

    @Override
    public Schema input() {
      return source.columns();
    }

    @Override
    public Schema output() {
      return Packer.BLOCKS;
    }
  }

  /** A job that calls the user's function on partitions or groups. */
  sealed interface OfFunction extends OfTable {
    Code code();

    Shape shape();

    /** The columns that the function's result is fitted to, or null if they are being found. */
    @Nullable Schema declared();

    /** Whether parts may be gathered before the function has been called on the earlier ones. */
    default boolean mayReadAhead() {
      return declared() != null && shape().takesWholeParts();
    }
  }

  /** Runs a function on each partition or group. */
  record Apply(String name, Source source, Code code, Shape shape, Schema output)
      implements OfFunction {
    @Override
    public Schema declared() {
      return output;
    }
  }

  /** As {@link Apply}, but a part that fails gives one row with its key and the error. */
  record TryApply(String name, Source source, Code code, Shape shape, Schema declared)
      implements OfFunction {
    public static final Field ERROR = new Field("error", Simple.STRING);

    @Override
    public Schema output() {
      return Schema.of(Stream.concat(declared.fields().stream(), Stream.of(ERROR)).toList());
    }
  }

  /** Gives its input, with the function's columns added or put in the place of their namesakes. */
  record AddColumns(String name, Source source, Code code, Shape shape, Schema declared)
      implements OfFunction {
    /** The visible columns, then the new ones, then those that are carried. */
    @Override
    public Schema output() {
      Map<String, Field> fields = new LinkedHashMap<>();
      source.visible().fields().forEach(field -> fields.put(field.name(), field));
      declared.fields().forEach(field -> fields.put(field.name(), field));
      for (int position : source.kept()) {
        Field field = source.columns().field(position);
        fields.putIfAbsent(field.name(), field);
      }
      return Schema.of(List.copyOf(fields.values()));
    }

    public AddColumns carrying(List<Field> hidden) {
      return new AddColumns(name, source.carrying(hidden), code, shape, declared);
    }
  }

  /** Runs a function until a partition or group gives columns, and gives their DDL. */
  record Trial(String name, Source source, Code code, Shape shape, boolean skipsFailures)
      implements OfFunction {
    @Override
    public @Nullable Schema declared() {
      return null;
    }

    @Override
    public Schema output() {
      return Schema.of(new Field("columns", Simple.STRING));
    }
  }

  /** Passes on the rows of the partition or group that {@link Failure#part} names. */
  record Replay(String name, Source source, long part) implements OfTable {
    @Override
    public Schema output() {
      return source.visible();
    }
  }

  /** Calls a scalar function, whose arguments are the input and whose result is the one output. */
  record Call(String name, Code code, Schema input, Schema output) implements Job {}

  /** The interface by which a function is called. */
  enum Shape {
    FRAME,
    FRAME_WITH_PART,
    BATCHES,
    BATCHES_WITH_PART,
    /** The input's last two columns are structs, of which each row has one. */
    COGROUP;

    public boolean takesWholeParts() {
      return this != BATCHES && this != BATCHES_WITH_PART;
    }
  }
}
