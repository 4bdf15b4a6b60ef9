package dev.kindling.frame;

import dev.kindling.internal.util.Names;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names and types of columns, in order. Immutable. Names are case-sensitive. */
public final class Schema implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int REPEATED = -2;

  private final List<Field> fields;
  private transient volatile @Nullable Map<String, Integer> positions;

  private Schema(List<Field> fields) {
    this.fields = fields;
  }

  /** A schema of these fields. */
  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  /** A schema of these fields. */
  public static Schema of(List<Field> fields) {
    return new Schema(List.copyOf(fields));
  }

  /** The schema of a record class: a column for each component. */
  public static Schema of(Class<? extends Record> type) {
    return Records.schema(type);
  }

  /**
   * Reads Spark DDL, such as {@code "id long, `unit price` decimal(10,2)"}.
   *
   * @throws IllegalArgumentException if the text is no schema; the message shows where
   */
  public static Schema parse(String ddl) {
    return DdlParser.schema(ddl);
  }

  /** The fields, in order. */
  public List<Field> fields() {
    return fields;
  }

  /** The names, in order. */
  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** The number of fields. */
  public int size() {
    return fields.size();
  }

  /** The field at a position, from 0. */
  public Field field(int position) {
    return fields.get(position);
  }

  /** The field of this name; see {@link #indexOf}. */
  public Field field(String name) {
    return fields.get(indexOf(name));
  }

  /** Whether a field has this name. */
  public boolean has(String name) {
    return positions().containsKey(name);
  }

  /**
   * The position of the field of this name.
   *
   * @throws IllegalArgumentException if no field has the name, or several do
   */
  public int indexOf(String name) {
    Integer position = positions().get(name);
    if (position == null) {
      throw new IllegalArgumentException(Names.unknownColumn(name, names()));
    }
    if (position == REPEATED) {
      throw new IllegalArgumentException(
          "several columns are named `"
              + name
              + "`. Give them different names, or take one by position.");
    }
    return position;
  }

  private Map<String, Integer> positions() {
    Map<String, Integer> known = positions;
    if (known == null) {
      known = new HashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        known.merge(fields.get(i).name(), i, (first, second) -> REPEATED);
      }
      positions = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** The schema as Spark DDL, which {@link #parse} reads back. */
  @Override
  public String toString() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(", "));
  }
}
