package dev.kindling;

import com.google.common.collect.Iterators;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.export.Spool;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Result;
import dev.kindling.internal.session.RunningQuery;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.verbs.TableState;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * The rows of a table, a frame at a time, however many they are. A spooled result waits in a hidden
 * table of the current schema, so that the server's driver holds only a little of it; closing this
 * drops that table. It can be read once, by one thread.
 */
public final class Export implements Iterable<Frame>, AutoCloseable {
  private final Supplier<Schema> schema;
  private final Iterator<StructVector> batches;
  private final OptionalLong rows;
  private final Supplier<Map<String, Long>> counters;
  private final Runnable close;
  private boolean started;

  static Export of(Session session, TableState rows) {
    Plan direct = rows.collected();
    return (Spool.looksLarge(session, direct)
            ? Spool.fill(session, rows.spooled(), false)
            : Optional.<Spool>empty())
        .map(Export::new)
        .orElseGet(() -> new Export(session, direct));
  }

  static Export of(Session session, TableState rows, boolean spooled) {
    return (spooled ? Spool.fill(session, rows.spooled(), true) : Optional.<Spool>empty())
        .map(Export::new)
        .orElseGet(() -> new Export(session, rows.collected()));
  }

  private Export(Spool spool) {
    this.schema = spool::schema;
    this.batches = spool;
    this.rows = OptionalLong.of(spool.rows());
    this.counters = spool::counters;
    this.close = spool::close;
  }

  private Export(Session session, Plan plan) {
    RunningQuery query = session.queries().open(plan);
    Result result = new Result(query);
    this.schema = result::schema;
    this.batches = result;
    this.rows = OptionalLong.empty();
    this.counters = query::counters;
    this.close = result::close;
  }

  /** The columns of every frame. This may wait for the first. */
  public Schema schema() {
    return schema.get();
  }

  /** How many rows there are, if they were spooled. */
  public OptionalLong rows() {
    return rows;
  }

  /** What the table's functions counted, as {@link Query#counters} gives it. */
  public Map<String, Long> counters() {
    return counters.get();
  }

  /** The frames, in order. None is empty. */
  @Override
  public Iterator<Frame> iterator() {
    if (started) {
      throw new IllegalStateException(
          "these rows have been read. Call export() again to run the query again.");
    }
    started = true;
    return Iterators.transform(batches, Frames::wrap);
  }

  @Override
  public void close() {
    close.run();
  }
}
