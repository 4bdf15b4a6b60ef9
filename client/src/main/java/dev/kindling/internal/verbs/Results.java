package dev.kindling.internal.verbs;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Keeps one result of a verb from taking the name of another that nothing has read. */
final class Results {
  private final Set<String> unread = new HashSet<>();

  void add(Map<String, Expression> batch) {
    for (Expression value : batch.values()) {
      Expressions.walk(
          value,
          part -> {
            if (part instanceof Expression.Column column) {
              unread.remove(column.name());
            }
          });
    }
    for (String name : batch.keySet()) {
      if (!unread.add(name)) {
        throw clash(name);
      }
    }
  }

  static IllegalArgumentException clash(String name) {
    return new IllegalArgumentException(
        "two columns would be named `" + name + "`. Give one another name with as().");
  }
}
