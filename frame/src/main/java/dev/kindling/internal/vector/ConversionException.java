package dev.kindling.internal.vector;

import dev.kindling.internal.util.ValueText;
import org.jspecify.annotations.Nullable;

/** A value that a type cannot hold without loss. */
public final class ConversionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final @Nullable String column;

  public ConversionException(String problem) {
    this(problem, null);
  }

  private ConversionException(String problem, @Nullable String column) {
    super(column == null ? problem : "column `" + column + "`: " + problem);
    this.problem = problem;
    this.column = column;
  }

  public static ConversionException doesNotFit(Object value, Object type) {
    String text = ValueText.exact(value);
    text = text.length() > 80 ? ValueText.brief(value) : text;
    return new ConversionException(
        (value instanceof String ? '"' + text + '"' : text) + " does not fit " + type);
  }

  /** This error, placed in a column or in the struct that holds its column. */
  public ConversionException inColumn(String name) {
    return new ConversionException(problem, column == null ? name : name + "." + column);
  }
}
