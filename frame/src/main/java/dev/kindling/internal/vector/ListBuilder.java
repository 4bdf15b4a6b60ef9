package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link ListVector}: add a row's elements to {@link #child}, then call {@link #endRow}.
 */
public final class ListBuilder extends VectorBuilder {
  private final Offsets offsets;
  private final VectorBuilder child;

  ListBuilder(DataType type, int capacity) {
    super(type);
    offsets = new Offsets(capacity);
    child = of(ListVector.childType(type), 0);
  }

  public VectorBuilder child() {
    return child;
  }

  public void endRow() {
    offsets.add(child.size - offsets.last());
    size++;
  }

  @Override
  void addValue(Object value) {
    if (type instanceof DataType.MapOf && value instanceof Map<?, ?> map) {
      map.forEach(this::addEntry);
    } else if (type instanceof DataType.MapOf) {
      throw ConversionException.doesNotFit(value, type);
    } else if (value instanceof double[] values) {
      addAll(new FixedVector(Simple.DOUBLE, values.length, null, values));
    } else if (value instanceof float[] values) {
      addAll(new FixedVector(Simple.FLOAT, values.length, null, values));
    } else {
      Collection<?> elements = Inference.elementsOf(value);
      if (elements == null) {
        throw ConversionException.doesNotFit(value, type);
      }
      elements.forEach(child::add);
    }
    endRow();
  }

  private void addAll(Vector elements) {
    child.addRange(convert(elements, child.type), 0, elements.size());
  }

  private void addEntry(@Nullable Object key, @Nullable Object value) {
    if (key == null) {
      throw new ConversionException("a map's key cannot be null");
    }
    ((StructBuilder) child).addFields(Arrays.asList(key, value));
  }

  @Override
  void addPlaceholder() {
    endRow();
  }

  @Override
  void copyRange(Vector source, int from, int to) {
    ListVector lists = (ListVector) source;
    child.addRange(lists.child(), lists.offsets()[from], lists.offsets()[to]);
    endRows(lists.offsets(), from, to);
  }

  /** Ends the rows that part of some offsets marks out, whose elements are in the child. */
  void endRows(int[] ends, int from, int to) {
    offsets.addRange(ends, from, to);
    size += to - from;
  }

  @Override
  public Vector build() {
    return new ListVector(type, size, nulls(), offsets.build(), child.build());
  }

  @Override
  public long byteSize() {
    return 4L * size + child.byteSize();
  }
}
