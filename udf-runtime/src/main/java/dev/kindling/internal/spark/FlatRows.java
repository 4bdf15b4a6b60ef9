package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Flat rows as beans. Spark boxes every cell of a Row, but hands a bean its numbers as primitives.
 * The client generates a subclass of {@link In} or {@link Out} for each shape, with a method {@code
 * c0}, {@code c1}, ... for each column. Nested and very wide rows stay Rows.
 */
public final class FlatRows {
  /** The package of the generated classes. */
  public static final String PACKAGE = "dev.kindling.internal.rows.";

  /**
   * Wider rows gain little from an intake, and its code could take Spark's generated method past
   * the 8,000 bytes that the JVM will compile.
   */
  private static final int INTAKE_COLUMNS = 16;

  private FlatRows() {}

  /** A letter for each column: J, I or D for long, int or double, and L for an object. */
  public static Optional<String> shape(Schema schema) {
    StringBuilder shape = new StringBuilder();
    for (Field field : schema.fields()) {
      DataType type = field.type();
      if (!(type instanceof Simple || type instanceof DataType.Decimal)
          || type == Simple.NULL
          || type == Simple.TIME) {
        return Optional.empty();
      }
      shape.append(letter(type));
    }
    return Optional.of(shape.toString())
        .filter(letters -> !letters.isEmpty() && letters.length() <= Long.SIZE);
  }

  static char letter(DataType type) {
    return type == Simple.LONG ? 'J' : type == Simple.INT ? 'I' : type == Simple.DOUBLE ? 'D' : 'L';
  }

  /** The name of a column's method, which an input column must have too. */
  public static String accessor(int column) {
    return "c" + column;
  }

  public static List<String> accessors(Schema schema) {
    return IntStream.range(0, schema.size()).mapToObj(FlatRows::accessor).toList();
  }

  /** Whether a job's rows reach it through an {@link Intake}. */
  public static boolean hasIntake(Job.OfTable job) {
    return job.batchRows() > 1
        && shape(job.input()).filter(shape -> shape.length() <= INTAKE_COLUMNS).isPresent();
  }

  public static String className(Class<?> base, String shape) {
    return PACKAGE + base.getSimpleName() + shape;
  }

  /** A row that Spark fills. It calls no setter for a null. */
  public abstract static class In {
    /** A bit for each column that was set. */
    protected long present;

    /**
     * Stores each number at a row of its column's array, and adds each object to the batch. It must
     * stay small: once it is inlined into Spark's loop, no bean is allocated.
     */
    public abstract void store(FlatBatch batch, Object[] arrays, int row);
  }

  /** A row that Spark reads. The boxes of its numbers do not outlive inlining. */
  public abstract static class Out {
    private StructVector rows;
    private int row;

    protected Out(StructVector rows, int row) {
      this.rows = rows;
      this.row = row;
    }

    /** Another row of this class. */
    public abstract Out at(StructVector otherRows, int otherRow);

    /** This object, as another row. */
    final Out movedTo(StructVector otherRows, int otherRow) {
      @SuppressWarnings("ReferenceEquality") // Storing a reference costs the collector's barrier.
      boolean other = rows != otherRows;
      if (other) {
        rows = otherRows;
      }
      row = otherRow;
      return this;
    }

    protected final @Nullable Object getJ(int column) {
      FixedVector cells = (FixedVector) rows.child(column);
      return cells.isNull(row) ? null : Long.valueOf(((long[]) cells.array())[row]);
    }

    protected final @Nullable Object getI(int column) {
      FixedVector cells = (FixedVector) rows.child(column);
      return cells.isNull(row) ? null : Integer.valueOf(((int[]) cells.array())[row]);
    }

    protected final @Nullable Object getD(int column) {
      FixedVector cells = (FixedVector) rows.child(column);
      return cells.isNull(row) ? null : Double.valueOf(((double[]) cells.array())[row]);
    }

    protected final @Nullable Object getL(int column) {
      return RawText.get(rows.child(column), row);
    }
  }
}
