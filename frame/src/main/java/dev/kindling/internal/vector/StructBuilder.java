package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a {@link StructVector}: add a value to each {@link #child}, then call {@link #endRow}. */
public final class StructBuilder extends VectorBuilder {
  private final Schema schema;
  private final VectorBuilder[] children;

  public StructBuilder(Schema schema, int capacity) {
    super(new DataType.Struct(schema));
    this.schema = schema;
    this.children = new VectorBuilder[schema.size()];
    Arrays.setAll(children, i -> of(schema.field(i).type(), capacity));
  }

  public VectorBuilder child(int position) {
    return children[position];
  }

  public void endRow() {
    size++;
  }

  public void endRows(int count) {
    size += count;
  }

  /** Adds a row from its values in order. */
  public void addFields(List<?> values) {
    if (values.size() != children.length) {
      throw new ConversionException("a row of " + values.size() + " values does not fit " + schema);
    }
    for (int i = 0; i < children.length; i++) {
      try {
        children[i].add(values.get(i));
      } catch (ConversionException e) {
        throw e.inColumn(schema.field(i).name());
      }
    }
    endRow();
  }

  @Override
  void addValue(Object value) {
    if (value instanceof Row row && row.schema().names().equals(schema.names())) {
      addFields(row.values());
      return;
    }
    Map<?, ?> named = byName(value);
    if (!named.keySet().equals(Set.copyOf(schema.names()))) {
      throw ConversionException.doesNotFit(value, type);
    }
    addFields(schema.names().stream().map(named::get).toList());
  }

  private Map<?, ?> byName(Object value) {
    if (value instanceof Row row) {
      Map<String, @Nullable Object> named = new HashMap<>();
      row.schema().names().forEach(name -> named.put(name, row.get(name)));
      return named;
    }
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    if (value instanceof Record record) {
      return Inference.componentsOf(record);
    }
    throw ConversionException.doesNotFit(value, type);
  }

  @Override
  void addPlaceholder() {
    for (VectorBuilder child : children) {
      child.addNull();
    }
    endRow();
  }

  @Override
  void copyRange(Vector source, int from, int to) {
    for (int i = 0; i < children.length; i++) {
      children[i].addRange(((StructVector) source).child(i), from, to);
    }
    size += to - from;
  }

  @Override
  public StructVector build() {
    Vector[] built = new Vector[children.length];
    Arrays.setAll(built, i -> children[i].build());
    return new StructVector(type, size, nulls(), built);
  }

  @Override
  public long byteSize() {
    long bytes = 0;
    for (VectorBuilder child : children) {
      bytes += child.byteSize();
    }
    return bytes;
  }
}
