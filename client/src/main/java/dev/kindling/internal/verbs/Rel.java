package dev.kindling.internal.verbs;

import com.google.common.base.Suppliers;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table: a plan, its columns, its groups and its order. Immutable.
 *
 * <p>The order lives in hidden columns that ride behind the visible ones, and is applied only where
 * it is needed. So it survives verbs that shuffle, or that drop or change the columns it came from.
 */
public final class Rel {
  /** Spark's analyzer gives up after 100 passes, and needs a few for each unanalyzed step. */
  private static final int STEPS_PER_ANALYSIS = 12;

  /** A hidden column, and its direction. */
  record Key(String column, boolean descending) {
    Node node() {
      return new Node(new Term.Order(descending), Node.column(column));
    }
  }

  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final Session session;
  private final Plan plan;
  private final @Nullable List<String> names;
  private final List<String> groups;
  private final List<Key> order;
  private final Supplier<Session.Description> description;

  private Rel(
      Session session,
      Plan plan,
      @Nullable List<String> names,
      List<String> groups,
      List<Key> order,
      @Nullable Supplier<Session.Description> description) {
    this.session = session;
    this.plan = plan;
    this.names = names;
    this.groups = groups;
    this.order = order;
    this.description =
        description != null ? description : Suppliers.memoize(() -> session.describe(unordered()));
  }

  /** A table whose columns the server is asked for when they are first needed. */
  public static Rel of(Session session, Plan plan) {
    return new Rel(session, plan, null, List.of(), List.of(), null);
  }

  public static Rel of(Session session, Plan plan, Schema schema) {
    return new Rel(
        session,
        plan,
        schema.names(),
        List.of(),
        List.of(),
        () -> new Session.Description(schema, Set.of()));
  }

  /** A later step, whose plan gives the named columns and then those of the order. */
  Rel next(Plan step, List<String> newNames, List<String> newGroups, List<Key> newOrder) {
    requireDistinct(newNames);

    boolean due = step.depth() / STEPS_PER_ANALYSIS > plan.depth() / STEPS_PER_ANALYSIS;
    return new Rel(
        session,
        due ? step.then(new Op.Analyze()) : step,
        List.copyOf(newNames),
        List.copyOf(newGroups),
        List.copyOf(newOrder),
        null);
  }

  private static void requireDistinct(List<String> names) {
    Map<String, String> seen = new HashMap<>();
    for (String name : names) {
      String twin = seen.put(name.toLowerCase(Locale.ROOT), name);
      if (twin != null) {
        throw new IllegalArgumentException(
            twin.equals(name)
                ? "two columns would be named `" + name + "`. Give one another name."
                : "Spark cannot tell the columns `"
                    + twin
                    + "` and `"
                    + name
                    + "` apart. Give one another name.");
      }
    }
  }

  /** The same columns, of fewer rows or in other partitions. */
  Rel keep(Plan step) {
    Rel kept = next(step, names(), groups, order);
    return new Rel(session, kept.plan, kept.names, groups, order, description);
  }

  /** These visible columns. The groups must be among them. */
  Rel project(Map<String, Node> columns) {
    return project(columns, groups);
  }

  Rel project(Map<String, Node> columns, List<String> newGroups) {
    return next(
        plan.then(projection(columns, order)), List.copyOf(columns.keySet()), newGroups, order);
  }

  static Op projection(Map<String, Node> columns, List<Key> order) {
    return new Op.Project(
        Stream.concat(
                columns.entrySet().stream().map(column -> column.getValue().as(column.getKey())),
                order.stream().map(key -> Node.column(key.column())))
            .toList());
  }

  /** Each name with the column of that name, to change and hand to {@link #project}. */
  static Map<String, Node> identity(Collection<String> names) {
    Map<String, Node> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, Node.column(name)));
    return columns;
  }

  /** These visible columns, in an order by new keys and then, if asked, by the old ones. */
  Rel ordered(List<String> visible, List<Node> keys, boolean thenAsBefore) {
    Map<String, Node> columns = identity(visible);
    List<Key> newOrder = new ArrayList<>();
    for (Node key : keys) {
      Key hidden =
          new Key(
              hiddenName(newOrder.size()),
              key.term() instanceof Term.Order direction && direction.descending());
      columns.put(hidden.column(), key.asOrder().child(0));
      newOrder.add(hidden);
    }
    List<Key> old = thenAsBefore ? order : List.of();
    newOrder.addAll(old);
    return next(plan.then(projection(columns, old)), visible, groups, newOrder);
  }

  /** This table with an order: if it has none, that in which its rows lie. */
  Rel withSomeOrder() {
    return order.isEmpty()
        ? ordered(names(), List.of(Node.call("monotonically_increasing_id")), false)
        : this;
  }

  Rel withoutOrder() {
    return new Rel(session, unordered(), names, groups, List.of(), description);
  }

  /** Spark does not recognize a function's plan when it is sent again, but it does a view's. */
  public Rel cached() {
    String view = Identifiers.hidden("cache");
    session.commands().run(new Action.CreateView(plan, view));
    Plan kept = new Plan(new Op.NamedTable(view, Map.of()));
    session.setCached(kept, true);
    return new Rel(session, kept, names, groups, order, description);
  }

  public Rel grouped(List<String> keys) {
    keys.forEach(this::require);
    return new Rel(session, plan, names, keys.stream().distinct().toList(), order, description);
  }

  /** A name that no column of this plan has. */
  String hiddenName(int number) {
    return "__kindling_" + id + "_" + number;
  }

  /** The name, if a column has it. */
  public String require(String name) {
    if (!names().contains(name)) {
      throw new IllegalArgumentException(Names.unknownColumn(name, names()));
    }
    return name;
  }

  List<String> choose(Selection selection) {
    return selection.choose(names(), this::schema).stream().map(this::require).distinct().toList();
  }

  /** The plan of the visible columns, in order. */
  public Plan output() {
    return order.isEmpty() ? plan : sorted().then(new Op.Project(Node.columns(names())));
  }

  /** The plan of the visible columns, in any order. */
  public Plan unordered() {
    return order.isEmpty() ? plan : plan.then(new Op.Project(Node.columns(names())));
  }

  Plan sorted() {
    return order.isEmpty() ? plan : plan.then(new Op.Sort(orderNodes(), true));
  }

  /** The plan with its hidden columns. */
  public Plan plan() {
    return plan;
  }

  public Session session() {
    return session;
  }

  public List<String> names() {
    return names != null ? names : schema().names();
  }

  public Schema schema() {
    return description.get().schema();
  }

  boolean isCollated(String column) {
    return description.get().collated().contains(column);
  }

  public List<String> groups() {
    return groups;
  }

  List<Key> order() {
    return order;
  }

  List<Node> orderNodes() {
    return order.stream().map(Key::node).toList();
  }

  void requireSameSession(Rel other) {
    if (session != other.session) {
      throw new IllegalArgumentException(
          "the tables belong to different connections. Collect one and copy it to the other.");
    }
  }
}
