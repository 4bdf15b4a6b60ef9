package dev.kindling.internal.wire;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies a rule to each simple value inside a column, in SQL. */
public final class NestedValues {
  /** Gives the SQL for one value, or that same text to leave it be. */
  public interface Rule {
    String apply(String value, DataType from, DataType to, String column);
  }

  private final Rule rule;
  private int variables;

  private NestedValues(Rule rule) {
    this.rule = rule;
  }

  /** The value in the shape of {@code to}, whose struct fields are matched by name. */
  public static String rewrite(String value, DataType from, DataType to, String column, Rule rule) {
    return new NestedValues(rule).rewrite(value, from, to, column);
  }

  /** The field of this name. As in Spark, case does not matter. */
  public static Optional<Field> field(Schema schema, String name) {
    return schema.fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }

  private String rewrite(String value, DataType from, DataType to, String column) {
    if (from == Simple.NULL && to != Simple.NULL) {
      return SqlFragments.cast("NULL", to);
    }
    if (from instanceof DataType.ArrayOf given && to instanceof DataType.ArrayOf wanted) {
      String element = "e" + variables++;
      String changed = rewrite(element, given.element(), wanted.element(), column);
      return changed.equals(element)
          ? value
          : "transform(%s, %s -> %s)".formatted(value, element, changed);
    }
    if (from instanceof DataType.MapOf given && to instanceof DataType.MapOf wanted) {
      String key = "k" + variables++;
      String entry = "v" + variables++;
      String newKey = rewrite(key, given.key(), wanted.key(), column);
      String newEntry = rewrite(entry, given.value(), wanted.value(), column);
      String keyed =
          newKey.equals(key)
              ? value
              : "transform_keys(%s, (%s, %s) -> %s)".formatted(value, key, entry, newKey);
      return newEntry.equals(entry)
          ? keyed
          : "transform_values(%s, (%s, %s) -> %s)".formatted(keyed, key, entry, newEntry);
    }
    if (from instanceof DataType.Struct given && to instanceof DataType.Struct wanted) {
      return struct(value, given.schema(), wanted.schema(), column);
    }
    return rule.apply(value, from, to, column);
  }

  private String struct(String value, Schema from, Schema to, String column) {
    if (from.size() != to.size()
        || to.names().stream().anyMatch(name -> field(from, name).isEmpty())) {
      throw new IllegalArgumentException(
          "column `%s` has other fields than the target's.\n  target: %s\n  given: %s"
              .formatted(column, Names.list(to.names()), Names.list(from.names())));
    }
    boolean unchanged = from.names().equals(to.names());
    List<String> arguments = new ArrayList<>();
    for (Field wanted : to.fields()) {
      Field given = field(from, wanted.name()).orElseThrow();
      String part = "(" + value + ")." + Identifiers.inSql(given.name());
      String changed = rewrite(part, given.type(), wanted.type(), column + "." + wanted.name());
      unchanged &= changed.equals(part);
      arguments.add(SqlFragments.string(wanted.name()) + ", " + changed);
    }
    return unchanged
        ? value
        : "IF(%s IS NULL, NULL, named_struct(%s))".formatted(value, String.join(", ", arguments));
  }
}
