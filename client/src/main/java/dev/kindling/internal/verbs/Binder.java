package dev.kindling.internal.verbs;

import com.google.common.base.Ascii;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.ExpressionText;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.JavaFunction;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Ties the expressions of one verb to a table: checks their columns, expands selectors and stars,
 * reads SQL text, chooses seeds and ships functions. An Expr that the verb is given twice gets the
 * same seed and the same call both times.
 */
public final class Binder {
  /** How many arguments each random function takes before its seed, where that is not none. */
  private static final Map<String, Integer> BEFORE_SEED =
      Map.of("randstr", 1, "shuffle", 1, "uniform", 2);

  private static final Pattern NEEDS_TABLE = Pattern.compile("(?i)\\*|\\b(lag|lead)\\b");

  /** The functions whose result's fields are named after their arguments. */
  private static final Set<String> NAMING = Set.of("struct", "arrays_zip");

  private final IdentityHashMap<Expression, Expression> seeds = new IdentityHashMap<>();
  private final IdentityHashMap<Expression, Integer> sites = new IdentityHashMap<>();
  private final IdentityHashMap<JavaFunction, Job.Call> jobs = new IdentityHashMap<>();
  private final IdentityHashMap<Expression, Expression> readTexts = new IdentityHashMap<>();
  private TableState table;
  private ColumnNames names;
  private int lambdas;

  Binder(TableState table) {
    this.table = table;
    this.names = table.columns();
  }

  /** Whether a part of an argument looks at all the columns, or at their types. */
  static boolean needsTable(Expression part) {
    return part instanceof Symbolic.Across
        || (part instanceof Call call && hasDefault(call))
        || (part instanceof Expression.Sql sql && NEEDS_TABLE.matcher(sql.text()).find());
  }

  /** Lets selectors and stars choose from the table that the verb's earlier arguments have made. */
  void see(TableState later) {
    table = later;
  }

  /** Lets later expressions name these columns. */
  void see(ColumnNames later) {
    names = later;
  }

  /** The columns that one argument of a verb makes, by name: several, for an across or a star. */
  Map<String, Expression> bindNamed(Expression argument) {
    Expression value = Expressions.withoutAlias(argument);
    boolean aliased = argument instanceof Expression.Alias;
    Map<String, Expression> columns = new LinkedHashMap<>();
    if (value instanceof Symbolic.Across across && across.joinedBy() == null) {
      String pattern = aliased ? ExpressionText.of(argument) : "{col}";
      for (String column : chosen(across)) {
        Expression result = bind(across.function().apply(Expressions.column(column)));
        if (columns.put(pattern.replace("{col}", column), result) != null) {
          throw new IllegalArgumentException(
              "across would name several columns `" + pattern + "`. Put {col} in the name.");
        }
      }
      return columns;
    }
    String name = ExpressionText.of(argument);
    if (value instanceof Expression.Sql sql) {
      SqlText text = text(sql);
      List<String> star = text.star();
      List<String> path = text.starredPath();
      if (star != null || path != null) {
        if (aliased) {
          throw new IllegalArgumentException(
              sql.text() + " makes several columns, so it cannot be named `" + name + "`.");
        }
        return path != null ? fieldsOf(path) : Expressions.byName(Objects.requireNonNull(star));
      }
      name = aliased ? name : Objects.requireNonNullElse(text.alias(), name);
    }
    columns.put(name, bind(value));
    return columns;
  }

  /** Whether the user chose the names of an argument's columns. */
  boolean isNamed(Expression argument) {
    if (argument instanceof Expression.Sql sql) {
      SqlText text = text(sql);
      return text.alias() != null || text.star() != null || text.starredPath() != null;
    }
    return argument instanceof Expression.Alias
        || argument instanceof Expression.Column
        || (argument instanceof Symbolic.Across across && across.joinedBy() == null);
  }

  private Map<String, Expression> fieldsOf(List<String> path) {
    String column = Objects.requireNonNullElse(names.ignoringCase(path.get(0)), path.get(0));
    Expression value = Expressions.column(column);
    DataType type = table.typeOf(column);
    for (String name : path.subList(1, path.size())) {
      type = ColumnVerbs.structOf(ExpressionText.of(value), type).field(name).type();
      value = Expressions.field(value, name);
    }
    Map<String, Expression> fields = new LinkedHashMap<>();
    for (String name : ColumnNames.of(ColumnVerbs.structOf(String.join(".", path), type).names())) {
      fields.put(name, Expressions.field(value, name));
    }
    return fields;
  }

  SqlText text(Expression.Sql sql) {
    return new SqlText(sql.text(), table.columns(), names::ignoringCase);
  }

  /** Binds an expression as the user built it. */
  Expression bind(Expression expression) {
    if (expression instanceof Expression.Sql sql) {
      return bindRead(readTexts.computeIfAbsent(sql, first -> text(sql).read(sql.text())));
    }
    if (expression instanceof Expression.Column column && !names.contains(column.name())) {
      throw new IllegalArgumentException(Names.unknownColumn(column.name(), names));
    }
    if (expression instanceof Symbolic.Side) {
      throw new IllegalArgumentException(
          "left(...) and right(...) belong in the condition of a join.");
    }
    if (expression instanceof Symbolic.Across across) {
      return condition(across);
    }
    if (expression instanceof Symbolic.JavaCall call) {
      return new Expression.Shipped(
          jobs.computeIfAbsent(call.function(), function -> ship(function, table.backend())),
          Expressions.mapAll(call.arguments(), this::bind),
          sites.computeIfAbsent(call, first -> sites.size()),
          false);
    }
    if (expression instanceof Expression.Lambda) {
      lambdas++;
      Expression bound = expression.map(this::bind);
      lambdas--;
      return bound;
    }
    if (expression instanceof Call call) {
      return classify(call, call.with(bindArguments(call)));
    }
    return expression.map(this::bind);
  }

  /** Binds what was taken out of SQL text, whose columns have been looked up already. */
  private Expression bindRead(Expression read) {
    Expression bound = read.map(this::bindRead);
    return bound instanceof Call call ? classify(read, call) : bound;
  }

  private List<Expression> bindArguments(Call call) {
    String function = Ascii.toLowerCase(call.function());
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      List<String> star = argument instanceof Expression.Sql sql ? text(sql).star() : null;
      String alias = argument instanceof Expression.Sql sql ? text(sql).alias() : null;
      if (star == null) {
        arguments.add(alias == null ? bind(argument) : Expressions.named(bind(argument), alias));
      } else if (function.equals("count") && !call.distinct()) {
        arguments.add(Expressions.literal(1));
      } else {
        arguments.addAll(Expressions.columns(star));
      }
    }
    if (NAMING.contains(function)) {
      // The lowering may rename a column, or write its value in its place.
      arguments.replaceAll(
          argument ->
              argument instanceof Expression.Column column
                  ? new Expression.Alias(column, List.of(column.name()))
                  : argument);
    }
    return arguments;
  }

  /** Gives a call by name the form that the same function has as a method. */
  private Expression classify(Expression written, Call call) {
    String function = Ascii.toLowerCase(call.function());
    List<Expression> arguments = call.arguments();
    FunctionKind kind = FunctionKind.of(function);
    if (kind == FunctionKind.RANKING) {
      int own = Math.min(function.equals("ntile") ? 1 : 0, arguments.size());
      return new Symbolic.Ranking(
          function, arguments.subList(0, own), arguments.subList(own, arguments.size()));
    }
    if (hasDefault(call)) {
      return widenedForDefault(call);
    }
    int own = BEFORE_SEED.getOrDefault(function, 0);
    if (kind != FunctionKind.RANDOM || arguments.size() < own || arguments.size() > own + 1) {
      return call;
    }
    Expression seed =
        arguments.size() > own
            ? arguments.get(own)
            : seeds.computeIfAbsent(
                written, first -> Expressions.literal(table.backend().newSeed()));
    if (lambdas == 0) {
      return new Symbolic.Random(function, seed, arguments.subList(0, own));
    }
    // A lambda runs once for each element, so it keeps Spark's sequence of values.
    List<Expression> seeded = new ArrayList<>(arguments.subList(0, own));
    seeded.add(seed);
    return function.equals("uuid") ? call : call.with(seeded);
  }

  private static boolean hasDefault(Call call) {
    return call.arguments().size() == 3
        && Set.of("lag", "lead").contains(Ascii.toLowerCase(call.function()));
  }

  /** Spark would cut a default of 0.5 down to an integer column's type. R widens the column. */
  private Call widenedForDefault(Call call) {
    boolean typed =
        !call.contains(
            part ->
                part instanceof Expression.Variable
                    || (part instanceof Expression.Column column
                        && !table.columns().contains(column.name())));
    if (!typed) {
      return call;
    }
    DataType otherwise = table.typeOf(call.argument(2));
    if (!otherwise.isNumeric()
        || otherwise.isIntegral()
        || !table.typeOf(call.argument(0)).isIntegral()) {
      return call;
    }
    Expression wide = Expressions.cast(call.argument(0), DataType.Simple.DOUBLE);
    return call.with(List.of(wide, call.argument(1), call.argument(2)));
  }

  private Expression condition(Symbolic.Across across) {
    String joinedBy = across.joinedBy();
    if (joinedBy == null) {
      throw new IllegalArgumentException(
          "across makes several columns, so it cannot be part of an expression. For a condition, use ifAny or ifAll.");
    }
    List<Expression> columns = Expressions.columns(chosen(across));
    return Expressions.joined(
        joinedBy, Expressions.mapAll(columns, column -> bind(across.function().apply(column))));
  }

  public static Job.Call ship(JavaFunction call, Backend backend) {
    Code code = backend.ship("udf", call.function());
    return new Job.Call(
        "kindling.udf " + code.id(),
        code,
        call.arguments(),
        Schema.of(new Field("result", call.result())));
  }

  private List<String> chosen(Symbolic.Across across) {
    return table.choose(across.selection()).stream()
        .filter(name -> !table.groups().contains(name))
        .toList();
  }
}
