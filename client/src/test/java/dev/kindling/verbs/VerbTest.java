package dev.kindling.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.OfflineTables;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.verbs.TableState;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Tables with no server behind them, and assertions on what verbs make of them. */
abstract class VerbTest {
  final FakeBackend server = new FakeBackend();

  /** A scan of files. */
  final Table t = table("t", "g string, k int, x double");

  /** The numbers below 10, as {@code id}. */
  final Table ids = source(new Step.Range(new Plan.Range(0, 10, 1)), Schema.parse("id long"));

  /** A source that has the name {@code a} twice. */
  final Table twins =
      source(
          new Step.External(new Plan.NamedTable("t", Map.of())),
          Schema.of(new Field("a", DataType.Simple.INT), new Field("a", DataType.Simple.INT)));

  /** The names "sorted", "shuffled" and "filtered" give a source whose rows lie that way. */
  Table table(String name, String columns) {
    return source(new Step.External(new Plan.NamedTable(name, Map.of())), Schema.parse(columns));
  }

  private Table source(Step step, Schema columns) {
    return OfflineTables.of(TableState.of(server, step, Description.of(columns)));
  }

  static String plan(Table table) {
    return PlanText.of(OfflineTables.planOf(table));
  }

  static void assertPlan(Table table, String expected) {
    assertThat(plan(table)).isEqualTo(expected);
  }

  static void assertRefused(ThrowingCallable verb, String message) {
    assertThatThrownBy(verb).isInstanceOf(QueryException.class).hasMessage(message);
  }
}
