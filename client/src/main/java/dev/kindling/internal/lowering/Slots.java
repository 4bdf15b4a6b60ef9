package dev.kindling.internal.lowering;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** Numbers the values of one query, so that no two hidden columns in it share a name. */
final class Slots {
  private int count;

  Slot next() {
    return new Slot(count++);
  }

  static String hiddenName(Slot slot) {
    return HiddenColumns.PREFIX + slot.id();
  }

  /** The slots that some expressions read. */
  static Set<Slot> in(Collection<? extends Expression> expressions) {
    Set<Slot> slots = new LinkedHashSet<>();
    for (Expression expression : expressions) {
      Expressions.walk(
          expression,
          part -> {
            if (part instanceof Slot slot) {
              slots.add(slot);
            }
          });
    }
    return slots;
  }
}
