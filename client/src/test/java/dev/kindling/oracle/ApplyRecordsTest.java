package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.RecordAdapter;
import dev.kindling.udf.RecordFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApplyRecordsTest {
  private static final Frame FLIGHTS =
      Frame.builder("tail_num string, dep_delay int, stops array<struct<air_port: string>>")
          .add("n1", 4, List.of(Frame.row("air_port", "JFK").rows().get(0)))
          .add("n1", null, List.of())
          .build();

  enum Port {
    JFK
  }

  record Stop(Port airPort) {}

  record Flight(String tailNum, Double depDelay, List<Stop> stops) {
    Flight {
      tailNum = tailNum.toUpperCase(Locale.ROOT);
    }
  }

  record Note(String tailNum, String text) {}

  private final Engine engine = new Engine();

  @AfterEach
  void close() {
    engine.close();
  }

  private Code ship(RecordFunction<Flight, Note> function) {
    return engine.ship(RecordAdapter.of(Flight.class, Note.class, function));
  }

  private Frame run(RecordFunction<Flight, Note> function) {
    Schema columns = Schema.parse("tail_num string, text string");
    return engine.run(
        new Job.Apply(
            "test",
            Engine.source(FLIGHTS, "tail_num"),
            ship(function),
            Job.Shape.FRAME_WITH_PART,
            columns),
        FLIGHTS);
  }

  @Test
  void recordsAreBuiltByTheirOwnConstructorsAndAComponentMayBeTheKey() {
    assertThat(run(rows -> List.of(new Note(rows.get(0).tailNum(), rows.toString()))))
        .isEqualTo(Frame.row("tail_num", "N1", "text", FLIGHTS.toRecords(Flight.class).toString()));
  }

  static final class Counting implements RecordFunction<Flight, Note> {
    private static final long serialVersionUID = 1;
    private final String unit;

    Counting(String unit) {
      this.unit = unit;
    }

    @Override
    public Collection<Note> apply(List<Flight> rows) {
      rows.removeIf(flight -> flight.depDelay() == null);
      return List.of(new Note("n1", rows.size() + unit));
    }
  }

  @Test
  void theFunctionMayBeAnObjectAndMayChangeItsList() {
    assertThat(run(new Counting(" flight")).strings("text")).containsExactly("1 flight");
  }

  private <I extends Record> Frame count(Class<I> input) {
    Object function =
        RecordAdapter.of(input, Note.class, rows -> List.of(new Note("n1", "" + rows.size())));
    Schema columns = Schema.parse("tail_num string, text string");
    return engine.run(
        new Job.Apply(
            "test",
            Engine.source(FLIGHTS, "tail_num"),
            engine.ship(function),
            Job.Shape.FRAME_WITH_PART,
            columns),
        FLIGHTS);
  }

  record Nothing() {}

  @Test
  void aRecordMayHaveNoComponents() {
    assertThat(count(Nothing.class).strings("text")).containsExactly("2");
  }

  record Strict(double depDelay) {}

  @Test
  void aValueThatDoesNotFitIsNotBlamedOnTheFunction() {
    Throwable thrown = catchThrowable(() -> count(Strict.class));
    assertThat(Failure.find(thrown.getMessage()).orElseThrow().problem())
        .isEqualTo(
            "a row cannot become a Strict: `dep_delay` has a null, which double cannot hold. Use Double");
  }

  @Test
  void tasksDoNotShareWhatTheFunctionCanChange() {
    List<Note> notes = new ArrayList<>();
    Code code =
        ship(
            rows -> {
              notes.add(new Note("n1", ""));
              return notes;
            });
    assertThat(code.main().roots().get(Code.FUNCTION).writable()).isTrue();
  }
}
