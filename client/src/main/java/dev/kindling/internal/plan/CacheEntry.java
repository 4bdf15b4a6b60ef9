package dev.kindling.internal.plan;

import dev.kindling.internal.plan.Expression.SortKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a cached table, with the hidden columns that give them their order. They are read
 * through a view while the cluster keeps them, and computed again afterwards. Thread-safe.
 */
public final class CacheEntry {
  /**
   * The order of the stored rows, in terms of their columns.
   *
   * @param declared how many of the keys the user asked for
   * @param unique whether no two rows tie
   * @param identity the columns that tell each row from all others, if some are known to
   */
  public record Order(
      List<SortKey> keys, int declared, boolean unique, @Nullable List<Expression> identity) {}

  private final Relation original;
  private final Plan rows;
  private final List<String> hidden;
  private final @Nullable Order order;
  private final String view = Identifiers.hidden("cache");
  private volatile boolean dropped;

  public CacheEntry(Relation original, Plan rows, List<String> hidden, @Nullable Order order) {
    this.original = original;
    this.rows = rows;
    this.hidden = hidden;
    this.order = order;
  }

  public Relation original() {
    return original;
  }

  /** The plan that computes the rows: the visible columns, then the hidden ones. */
  public Plan rows() {
    return rows;
  }

  public List<String> hidden() {
    return hidden;
  }

  public @Nullable Order order() {
    return order;
  }

  /** Spark does not recognize a function's plan when it is sent again, but it does a view's. */
  public String view() {
    return view;
  }

  /** The plan that reads the view. */
  public Plan read() {
    return new Plan.NamedTable(view, Map.of());
  }

  public boolean isDropped() {
    return dropped;
  }

  /** Stops queries from using the view, and says whether they did until now. */
  public synchronized boolean drop() {
    boolean wasKept = !dropped;
    dropped = true;
    return wasKept;
  }
}
