package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.MissingValueException;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import dev.kindling.udf.RecordFunction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** A function on records, as one on frames. */
public final class RecordAdapter<I extends Record, O extends Record>
    implements FrameFunction.WithPart {
  private static final long serialVersionUID = 1;

  private final Class<I> input;
  private final Class<O> output;
  private final Serializable function;
  private final boolean takesPart;

  private RecordAdapter(Class<I> input, Class<O> output, Serializable function, boolean takesPart) {
    this.input = input;
    this.output = output;
    this.function = Objects.requireNonNull(function, "function");
    this.takesPart = takesPart;
  }

  public static <I extends Record, O extends Record> RecordAdapter<I, O> of(
      Class<I> input, Class<O> output, RecordFunction<I, O> function) {
    return new RecordAdapter<>(input, output, function, false);
  }

  public static <I extends Record, O extends Record> RecordAdapter<I, O> withPart(
      Class<I> input, Class<O> output, RecordFunction.WithPart<I, O> function) {
    return new RecordAdapter<>(input, output, function, true);
  }

  public Class<I> input() {
    return input;
  }

  public Class<O> output() {
    return output;
  }

  /** The function that the user wrote, whether or not this adapts it. */
  public static Object unwrap(Object function) {
    return function instanceof RecordAdapter<?, ?> adapter ? adapter.function : function;
  }

  @Override
  @SuppressWarnings("unchecked") // The factories take only a function of these two classes.
  public Frame apply(Frame frame, Part part) throws Exception {
    List<I> rows = read(frame);
    Collection<O> results =
        takesPart
            ? ((RecordFunction.WithPart<I, O>) function).apply(rows, part)
            : ((RecordFunction<I, O>) function).apply(rows);
    if (results == null) {
      throw new Refusal("the function returned null", "For no rows, return List.of().");
    }
    return withKeyNames(Frame.fromRecords(output, results), part.key().schema().names());
  }

  private List<I> read(Frame frame) {
    try {
      return new ArrayList<>(frame.toRecords(input));
    } catch (ConversionException | MissingValueException e) {
      throw new Refusal(
          "a row cannot become a "
              + input.getSimpleName()
              + ": "
              + String.valueOf(e.getMessage()).replaceFirst("\\.$", ""),
          "Change the component's type, or the column's values.");
    }
  }

  /** The records' frame, in which a component that matches a key has that key's name. */
  public static Frame withKeyNames(Frame records, List<String> keys) {
    Frame named = records;
    for (String key : keys) {
      String component = Names.match(key, named.columnNames());
      if (component != null && !keys.contains(component)) {
        named = named.rename(component, key);
      }
    }
    return named;
  }
}
