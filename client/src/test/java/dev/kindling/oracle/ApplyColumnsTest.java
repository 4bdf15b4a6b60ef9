package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import dev.kindling.udf.FrameFunction;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApplyColumnsTest {
  private static final Frame ROWS =
      Frame.builder("k string, x double")
          .add("a", 3)
          .add("a", null)
          .add("a", 1)
          .add("b", 2)
          .build();

  private final Engine engine = new Engine();

  @AfterEach
  void close() {
    engine.close();
  }

  private Job.AddColumns job(Frame rows, String columns, FrameFunction function, String... keys) {
    return new Job.AddColumns(
        "test",
        Engine.source(rows, keys),
        engine.ship(function),
        Job.Shape.FRAME,
        Schema.parse(columns));
  }

  private Frame add(String columns, FrameFunction function) {
    return engine.run(job(ROWS, columns, function, "k"), ROWS.head(2), ROWS.slice(2, 4));
  }

  private String refusalOf(FrameFunction function) {
    Throwable thrown = catchThrowable(() -> add("n long", function));
    assertThat(engine.given).as("rows that left before the refusal").isEmpty();
    return Failure.find(thrown.getMessage()).orElseThrow().problem();
  }

  private static Column places(Frame rows) {
    return Column.ofLongs("n", LongStream.range(0, rows.rowCount()).toArray());
  }

  @Test
  void addsTheValuesOfEachGroupToItsRows() {
    assertThat(add("n int", f -> Frame.of(places(f))))
        .isEqualTo(ROWS.with(Column.ofInts("n", 0, 1, 2, 0)));
  }

  @Test
  void takesTheInputBackIfItsValuesAreTheSame() {
    assertThat(add("n long", f -> f.arrange("k").with(places(f))))
        .isEqualTo(ROWS.with(Column.ofLongs("n", 0, 1, 2, 0)));
  }

  @Test
  void replacesADeclaredColumn() {
    assertThat(add("x long", f -> f.with(places(f).as("x"))))
        .isEqualTo(ROWS.with(Column.ofLongs("x", 0, 1, 2, 0)));
  }

  @Test
  void refusesRowsThatWereSorted() {
    assertThat(refusalOf(f -> f.arrange("x").with(places(f))))
        .isEqualTo(
            "the function returned the input's column `x` with 1.0 in row 0, where it was given 3.0");
  }

  @Test
  void refusesFewerRows() {
    assertThat(refusalOf(f -> Frame.of(places(f.filter(row -> !row.isNull("x"))))))
        .isEqualTo("the function was given 3 rows and returned 2");
  }

  @Test
  void refusesNoRowsAtAll() {
    assertThat(refusalOf(f -> Frame.of()))
        .isEqualTo("the function was given 3 rows and returned 0");
  }

  @Test
  void refusesAColumnThatIsNeitherDeclaredNorGiven() {
    assertThat(refusalOf(f -> Frame.of(places(f), places(f).as("m"))))
        .isEqualTo("the function's columns are not those that `columns` declares");
  }

  @Test
  void staysInStepAcrossBatchesAndHidesWhatItCarries() {
    int count = 2 * Job.BATCH_ROWS + 5;
    Column ids = Column.ofLongs("id", LongStream.range(0, count).toArray());
    Frame rows = Frame.of(ids, ids.as("hidden"));
    FrameFunction function =
        f -> Frame.of(f.column(f.columnCount() - 1).as(f.columnCount() == 1 ? "n" : "seen"));
    Job.AddColumns job =
        job(Frame.of(ids), "n long", function).carrying(List.of(rows.schema().field("hidden")));
    assertThat(engine.run(job, rows.head(1000), rows.slice(1000, count)))
        .isEqualTo(Frame.of(ids, ids.as("n"), ids.as("hidden")));
  }
}
