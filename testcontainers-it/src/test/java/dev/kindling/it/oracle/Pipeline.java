package dev.kindling.it.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Some verbs, applied both to a table on Spark and to the interpreter's.
 *
 * @param before the pipeline without its last verb, or null for a source
 */
public record Pipeline(Table table, Model model, String verb, Pipeline before) {
  Pipeline then(String nextVerb, Table nextTable, Model nextModel) {
    return new Pipeline(nextTable, nextModel, nextVerb, this);
  }

  /** Compares columns, types, groups and rows. A failure names the first verb that goes wrong. */
  public void check() {
    try {
      compare(table.collect());
    } catch (AssertionError | RuntimeException e) {
      if (before != null) {
        before.check();
      }
      throw new AssertionError(this + "\n" + e, e);
    }
  }

  void compare(Frame actual) {
    String schema =
        model.types().entrySet().stream()
            .map(column -> column.getKey() + " " + column.getValue())
            .collect(Collectors.joining(", "));
    assertThat(actual.schema()).hasToString(schema);
    assertThat(table.groups()).isEqualTo(model.groups());
    List<List<Object>> rows = actual.rows().stream().map(Row::values).toList();
    if (model.promisesOrder()) {
      assertThat(rows).isEqualTo(model.settled().values());
    } else {
      assertThat(rows).containsExactlyInAnyOrderElementsOf(model.values());
    }
  }

  @Override
  public String toString() {
    return before == null ? verb : before + "\n  ." + verb;
  }
}
