package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;

import dev.kindling.frame.DataType;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.ExpressionText;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.JoinKind;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.Symbolic.Side;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The joins. A table can be joined to itself, since a condition says which side it means. */
public final class Joins {
  /** What is added to a name that both tables have. */
  public record Suffixes(String left, String right) {
    public static final Suffixes DEFAULT = new Suffixes("_x", "_y");

    public Suffixes {
      if (left.equalsIgnoreCase(right)) {
        throw new IllegalArgumentException(
            "the two suffixes must differ, but are \"" + left + "\" and \"" + right + "\".");
      }
    }
  }

  private final TableState left;
  private final TableState right;
  private final JoinKind kind;
  private final Suffixes suffixes;

  public Joins(TableState left, TableState right, JoinKind kind, Suffixes suffixes) {
    left.requireSameSession(right);
    this.left = left;
    this.right = right;
    this.kind = kind;
    this.suffixes = suffixes;
  }

  public static TableState broadcast(TableState table) {
    return table.then(new Step.Broadcast(table.relation()));
  }

  /** With no keys, joins by all the names that both tables have. */
  public TableState byNames(List<String> keys) {
    List<String> names =
        keys.isEmpty() ? left.columns().stream().filter(right.columns()::contains).toList() : keys;
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "the tables have no column in common.\n  left: "
              + Names.list(left.names())
              + "\n  right: "
              + Names.list(right.names())
              + "\n  Give a condition such as left(\"a\").eq(right(\"b\")), or use crossJoin.");
    }
    List<Call> equalities =
        names.stream().map(key -> call("==", new Side(true, key), new Side(false, key))).toList();
    return on(Expressions.joined("and", equalities));
  }

  public TableState on(@Nullable Expression written) {
    Expression condition = written == null ? null : bind(written);
    Map<String, String> keys = new HashMap<>();
    if (condition != null) {
      findKeys(condition, keys);
    }
    List<String> rightKept =
        kind.filters()
            ? List.of()
            : right.columns().stream().filter(name -> !keys.containsValue(name)).toList();
    ColumnNames rightNames = ColumnNames.of(rightKept);
    Set<String> taken = new HashSet<>();
    Stream.concat(left.columns().stream(), rightKept.stream())
        .forEach(name -> taken.add(ColumnNames.folded(name)));

    List<String> names = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (String name : left.columns()) {
      String twin = keys.get(name);
      boolean clashes = twin == null && rightNames.ignoringCase(name) != null;
      names.add(clashes ? suffixed(name, suffixes.left(), taken) : name);
      Expression value = new Side(true, name);
      boolean merged = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
      values.add(twin != null && merged ? call("coalesce", value, new Side(false, twin)) : value);
    }
    for (String name : rightKept) {
      boolean clashes = left.columns().ignoringCase(name) != null;
      names.add(clashes ? suffixed(name, suffixes.right(), taken) : name);
      values.add(new Side(false, name));
    }
    ColumnNames checked = ColumnNames.of(names);
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      columns.put(names.get(i), values.get(i));
    }
    List<String> groups =
        left.groups().stream().map(key -> names.get(left.columns().indexOf(key))).toList();
    return left.then(
        new Step.Join(left.relation(), right.relation(), kind, condition, columns),
        checked,
        groups);
  }

  /** The name with its suffix, as often as it takes to make it free. */
  private static String suffixed(String name, String suffix, Set<String> taken) {
    String free = name + suffix;
    while (!suffix.isEmpty() && !taken.add(ColumnNames.folded(free))) {
      free += suffix;
    }
    return free;
  }

  private TableState side(boolean isLeft) {
    return isLeft ? left : right;
  }

  /** Binds the condition to a table of both sides' columns, and gives each column its side. */
  private Expression bind(Expression written) {
    Map<String, Expression> both = new LinkedHashMap<>();
    Map<Side, String> names = new HashMap<>();
    for (boolean isLeft : List.of(true, false)) {
      for (String name : side(isLeft).columns()) {
        boolean shared = side(!isLeft).columns().ignoringCase(name) != null;
        String own = shared ? HiddenColumns.temporary((isLeft ? "left_" : "right_") + name) : name;
        both.put(own, new Side(isLeft, name));
        names.put(new Side(isLeft, name), own);
      }
    }
    Step pairs = new Step.Join(left.relation(), right.relation(), JoinKind.CROSS, null, both);
    Binder binder = new Binder(left.then(pairs, both.keySet(), List.of()));
    Expression condition = withSides(binder.bind(withColumns(written, names)), both);
    Function<String, Expression> operand =
        text -> withSides(binder.bind(Expression.Sql.of(text)), both);
    Expressions.walk(condition, part -> checkTypes(part, operand));
    return condition;
  }

  private Expression withColumns(Expression expression, Map<Side, String> names) {
    Side side = null;
    if (expression instanceof Side given) {
      side = given;
      side(given.left()).require(given.name());
    } else if (expression instanceof Expression.Column column) {
      side = sideOf(column.name());
    }
    return side != null
        ? Expressions.column(Objects.requireNonNull(names.get(side)))
        : expression.map(child -> withColumns(child, names));
  }

  private Side sideOf(String name) {
    boolean inLeft = left.columns().contains(name);
    if (inLeft && right.columns().contains(name)) {
      throw new IllegalArgumentException(
          "both tables have a column `"
              + name
              + "`. Say left(...) or right(...) in place of col(...).");
    }
    if (!inLeft && !right.columns().contains(name)) {
      List<String> all =
          Stream.concat(left.columns().stream(), right.columns().stream()).distinct().toList();
      throw new IllegalArgumentException(Names.unknownColumn(name, all));
    }
    return new Side(inLeft, name);
  }

  private static Expression withSides(Expression bound, Map<String, Expression> sides) {
    if (FunctionKind.spansRows(bound) || bound instanceof Symbolic.Random) {
      throw new IllegalArgumentException(
          "a join's condition sees one pair of rows, so it cannot hold an aggregate, a rank or a random value. Compute that in an earlier mutate.");
    }
    if (bound instanceof Expression.Column column) {
      return sides.getOrDefault(column.name(), bound);
    }
    Expression sided = bound.map(child -> withSides(child, sides));
    // Spark allows only repeatable functions in a join's condition.
    return sided instanceof Expression.Shipped call
        ? new Expression.Shipped(call.job(), call.arguments(), call.site(), true)
        : sided;
  }

  private void checkTypes(Expression part, Function<String, Expression> operand) {
    if (part instanceof Expression.Sql sql) {
      for (SqlComparisons.Pair pair : SqlComparisons.in(sql.text())) {
        checkTypes(operand.apply(pair.first()), operand.apply(pair.second()));
      }
    } else if (part instanceof Call call
        && (call.function().equals("in") || SqlComparisons.OPERATORS.contains(call.function()))) {
      call.arguments().forEach(other -> checkTypes(call.argument(0), other));
    }
  }

  private void checkTypes(Expression a, Expression b) {
    if (readsOnly(a, true) && readsOnly(b, false)) {
      TypeChecks.requireMatch(operand(a, left), operand(b, right));
    } else if (readsOnly(a, false) && readsOnly(b, true)) {
      checkTypes(b, a);
    }
  }

  private static boolean readsOnly(Expression operand, boolean isLeft) {
    return operand.contains(Side.class::isInstance)
        && !operand.contains(
            part ->
                (part instanceof Side side && side.left() != isLeft)
                    || part instanceof Expression.Variable);
  }

  private static Expression unsided(Expression operand) {
    return operand instanceof Side side
        ? Expressions.column(side.name())
        : operand.map(Joins::unsided);
  }

  private static TypeChecks.Operand operand(Expression sided, TableState side) {
    Expression value = unsided(sided);
    DataType type = value instanceof Expression.Cast cast ? cast.type() : side.typeOf(value);
    return new TypeChecks.Operand(ExpressionText.of(value), type, sided instanceof Side);
  }

  /** Finds the left and right columns that the condition requires to be equal. */
  private static void findKeys(Expression condition, Map<String, String> keys) {
    if (!(condition instanceof Call call)) {
      return;
    }
    if (call.function().equals("and")) {
      call.arguments().forEach(part -> findKeys(part, keys));
    } else if ((call.function().equals("==") || call.function().equals("<=>"))
        && call.arguments().size() == 2
        && call.argument(0) instanceof Side a
        && call.argument(1) instanceof Side b
        && a.left() != b.left()) {
      keys.putIfAbsent((a.left() ? a : b).name(), (a.left() ? b : a).name());
    }
  }
}
