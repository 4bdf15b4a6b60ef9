package dev.kindling.internal.lowering;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Limits;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes some values in as few projections as it can, and none but plain arithmetic twice. A
 * value that nobody reads is dropped, one that is read once is written into its reader, and each of
 * the rest is a column of a layer below its readers.
 */
final class Fusion {
  /** Spark's analyzer resolves one level of an expression in each of its 100 passes. */
  private static final int MAX_FUSED_DEPTH = 48;

  /**
   * Spark's CollapseProject would put the layers together again, and then recurse through the
   * result until its stack overflows. So a fence stands between layers after this many levels.
   */
  private static final int MAX_COLLAPSED_DEPTH = 160;

  /**
   * Each layer costs the server time for every column that passes through it. So beyond this many,
   * short arithmetic is written out again for its readers.
   */
  private static final int FEW_LAYERS = 4;

  private static final int SHORT_PARTS = 32;
  private static final Set<String> ARITHMETIC =
      Set.of(
          "+ - * / % mod pmod pow power abs negative exp ln sqrt round bround floor ceil greatest least coalesce if when < <= > >= = == !="
              .split(" "));

  /** Spark moves nothing past a projection that has a column which it cannot compute again. */
  private static final String FENCE_COLUMN = HiddenColumns.temporary("fence");

  /**
   * Always true. It keeps the column from being pruned and, since Spark generates no code for a
   * lambda, it also keeps the code of the layers on either side apart.
   */
  private static final Expression FENCE =
      Expressions.call(
          "forall",
          Expressions.call("array", Expressions.column(FENCE_COLUMN)),
          Expressions.lambda(id -> Expressions.call(">=", id, Expressions.literal(0))));

  private static final class Value {
    final Slot slot;
    final @Nullable String hint;
    Expression expression;
    int readers;
    int outputs;
    boolean mustBeColumn;
    boolean fused;
    boolean hasWindow;
    boolean readsColumn;
    int depth;
    int layer;

    Value(Projection.Definition definition) {
      this.slot = definition.slot();
      this.hint = definition.hint();
      this.expression = definition.value();
    }
  }

  private final Map<Slot, Value> values = new LinkedHashMap<>();
  private final Map<String, Slot> wanted;
  private final Set<String> taken = new HashSet<>();

  /** A stored value may have several names, and SQL text may use any of them. */
  private final ListMultimap<Slot, String> names = ArrayListMultimap.create();

  Fusion(Map<String, Slot> stored, List<Projection.Definition> pending, Map<String, Slot> wanted) {
    pending.forEach(definition -> values.put(definition.slot(), new Value(definition)));
    this.wanted = wanted;
    stored.forEach(
        (name, slot) -> {
          names.put(slot, name);
          taken.add(ColumnNames.folded(name));
        });
  }

  Plan over(Plan base) {
    countReaders();
    int last = assignLayers();
    if (last > Limits.OPERATORS) {
      throw Limits.tooDeep();
    }
    List<List<Value>> layers = new ArrayList<>();
    for (int layer = 0; layer <= last; layer++) {
      layers.add(new ArrayList<>());
    }
    Map<Slot, Integer> lastRead = new LinkedHashMap<>();
    wanted.values().forEach(slot -> lastRead.put(slot, last));
    for (Value value : values.values()) {
      layers.get(value.layer).add(value);
      Slots.in(List.of(value.expression)).forEach(s -> lastRead.merge(s, value.layer, Math::max));
    }
    List<Slot> carried = new ArrayList<>(lastRead.keySet());
    carried.removeIf(values::containsKey);

    Plan plan = base;
    int collapsedDepth = 0;
    for (int layer = 1; layer < last; layer++) {
      int current = layer;
      carried.removeIf(slot -> lastRead.getOrDefault(slot, 0) <= current);
      List<Expression> columns = new ArrayList<>();
      carried.forEach(slot -> columns.addAll(Expressions.columns(names.get(slot))));
      for (Value value : layers.get(layer)) {
        columns.add(Expressions.named(resolve(value.expression), name(value)));
        carried.add(value.slot);
      }
      collapsedDepth += layers.get(layer).stream().mapToInt(value -> value.depth).max().orElse(0);
      if (collapsedDepth > MAX_COLLAPSED_DEPTH) {
        columns.add(Expressions.named(Expressions.call("spark_partition_id"), FENCE_COLUMN));
        plan = new Plan.Filter(new Plan.Project(plan, columns), FENCE);
        collapsedDepth = 0;
      } else {
        plan = new Plan.Project(plan, columns);
      }
    }
    List<Expression> columns = new ArrayList<>();
    wanted.forEach(
        (name, slot) -> {
          Value value = values.get(slot);
          Expression column = value != null && value.layer == last ? value.expression : slot;
          columns.add(Expressions.named(resolve(column), name));
        });
    return new Plan.Project(plan, columns);
  }

  /** Goes from the last value to the first, so that only values that are needed count. */
  private void countReaders() {
    for (Slot slot : wanted.values()) {
      Value value = values.get(slot);
      if (value != null) {
        value.outputs++;
      }
    }
    for (Value value : Lists.reverse(List.copyOf(values.values()))) {
      if (value.readers + value.outputs == 0) {
        values.remove(value.slot);
      } else {
        countReads(value.expression, false);
      }
    }
  }

  private void countReads(Expression expression, boolean onlyColumns) {
    if (expression instanceof Slot slot) {
      Value read = values.get(slot);
      if (read != null) {
        read.readers++;
        read.mustBeColumn |= onlyColumns;
      }
    } else if (expression instanceof Expression.Sql sql) {
      sql.holes().forEach(hole -> countReads(hole, onlyColumns || !isText(hole)));
      sql.mentions().forEach(mention -> countReads(mention, true));
    } else {
      // Windows do not nest, and a lambda would compute the value again for each element.
      boolean closed =
          expression instanceof Expression.Window || expression instanceof Expression.Lambda;
      expression.children().forEach(child -> countReads(child, onlyColumns || closed));
    }
  }

  /** Only text can be written into text. */
  private boolean isText(Expression hole) {
    Value value = hole instanceof Slot slot ? values.get(slot) : null;
    return value != null && value.expression instanceof Expression.Sql sql && sql.closed();
  }

  /** Fuses what it can, gives the rest their layers, and returns the last layer. */
  private int assignLayers() {
    int last = 1;
    int lastPinned = 0;
    for (Value value : values.values()) {
      value.layer = 1;
      value.expression = fuse(value.expression, value, 1);
      if (value.hasWindow) {
        // A window shuffles the rows, so it must follow whatever looks at where they lie.
        value.layer = Math.max(value.layer, lastPinned + 1);
      }
      if (value.expression.contains(Projection::isPinned)) {
        value.mustBeColumn = true;
        lastPinned = Math.max(lastPinned, value.layer);
      }
      last = Math.max(last, value.layer + (value.outputs > 1 ? 1 : 0));
    }
    values.values().removeIf(value -> value.fused);
    for (Value value : values.values()) {
      if (value.readers == 0 && value.outputs == 1 && !value.hasWindow && !value.mustBeColumn) {
        // Computed last, it need not be carried through the layers.
        value.layer = last;
      }
    }
    return last;
  }

  private Expression fuse(Expression expression, Value reader, int level) {
    reader.depth = Math.max(reader.depth, level);
    if (!(expression instanceof Slot slot)) {
      reader.hasWindow |= expression instanceof Expression.Window;
      int below = level + Expressions.ownLevels(expression);
      return expression.map(child -> fuse(child, reader, below));
    }
    Value read = values.get(slot);
    if (read == null
        || !(isFusible(read) || isRepeatable(read))
        || level - 1 + read.depth > MAX_FUSED_DEPTH) {
      reader.readsColumn = true;
      reader.layer = Math.max(reader.layer, read == null ? 1 : read.layer + 1);
      return slot;
    }
    read.fused = isFusible(read);
    reader.readsColumn = true;
    reader.hasWindow |= read.hasWindow;
    reader.depth = Math.max(reader.depth, level - 1 + read.depth);
    reader.layer = Math.max(reader.layer, read.layer);
    return read.expression;
  }

  /** A constant stays a column, because Spark gives a literal's neighbours other types. */
  private static boolean isFusible(Value value) {
    return value.readers == 1
        && value.outputs == 0
        && !value.mustBeColumn
        && (value.readsColumn || value.hasWindow);
  }

  private static boolean isRepeatable(Value value) {
    if (value.layer <= FEW_LAYERS || value.mustBeColumn || !value.readsColumn) {
      return false;
    }
    List<Expression> parts = new ArrayList<>();
    Expressions.walk(value.expression, parts::add);
    return parts.size() <= SHORT_PARTS
        && parts.stream()
            .allMatch(
                part ->
                    part instanceof Slot
                        || part instanceof Expression.Literal
                        || part instanceof Expression.Cast
                        || (part instanceof Expression.Call call
                            && ARITHMETIC.contains(call.function())));
  }

  /** The user's name where it is free, since the server's errors quote it. */
  private String name(Value value) {
    String hint = value.hint;
    String name =
        hint != null && taken.add(ColumnNames.folded(hint)) ? hint : Slots.hiddenName(value.slot);
    names.put(value.slot, name);
    return name;
  }

  private Expression resolve(Expression expression) {
    return expression instanceof Slot slot
        ? Expressions.column(names.get(slot).get(0))
        : expression.map(this::resolve);
  }
}
