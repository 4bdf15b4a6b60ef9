package dev.kindling.internal.state;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a state blob into cells. It allocates instances and arrays, and runs no user code. */
@SuppressWarnings("EnumOrdinal") // The writer and the reader are the same version of Kindling.
final class StateReader {
  /** A static field and its value. */
  record Root(StateFormat.RootTag tag, Field field, @Nullable Object item) {}

  /** A whole blob. */
  record Parsed(List<Cell> cells, List<Root> roots, List<Integer> order, @Nullable Object result) {}

  private static final StateFormat.NodeTag[] NODE_TAGS = StateFormat.NodeTag.values();
  private static final StateFormat.ItemTag[] ITEM_TAGS = StateFormat.ItemTag.values();

  private final DataInputStream in;
  private final ClassLoader loader;
  private final List<@Nullable Object> statics;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Class<?>> classes = new HashMap<>();
  private final Cell[] cells;

  private StateReader(DataInputStream in, ClassLoader loader, List<@Nullable Object> statics)
      throws IOException {
    this.in = in;
    this.loader = loader;
    this.statics = statics;
    this.cells = new Cell[in.readInt()];
    Arrays.setAll(cells, i -> new Cell());
    StateFormat.PRIMITIVES.forEach(type -> classes.put(type.getName(), type));
  }

  static Parsed read(InputStream bytes, ClassLoader loader, List<@Nullable Object> statics)
      throws IOException, ClassNotFoundException {
    return new StateReader(new DataInputStream(bytes), loader, statics).readAll();
  }

  private Parsed readAll() throws IOException, ClassNotFoundException {
    for (Cell cell : cells) {
      readNode(cell);
    }
    List<Root> roots = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      roots.add(new Root(StateFormat.RootTag.values()[in.readByte()], readField(), readItem()));
    }
    List<Integer> order = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      order.add(in.readInt());
    }
    return new Parsed(Arrays.asList(cells), roots, order, readItem());
  }

  private void readNode(Cell cell) throws IOException, ClassNotFoundException {
    switch (NODE_TAGS[in.readByte()]) {
      case STRING -> cell.publish(Values.readString(in));
      case INTERNED_STRING -> cell.publish(Values.readString(in).intern());
      case BOX -> cell.publish(Values.readBox(in));
      case CLASS -> cell.publish(readClass());
      case PRIMITIVE_ARRAY -> cell.publish(Values.readArray(in));
      case CONSTANT -> cell.publish(DeepAccess.get(readField(), null));
      case ARRAY -> {
        Class<?> element = readClass();
        cell.parts = readItems();
        cell.raw = Array.newInstance(element, cell.parts.size());
        cell.publish(cell.raw);
      }
      case BUILT -> {
        cell.factory = Factory.values()[in.readByte()];
        cell.parts = readItems();
      }
      case INSTANCE -> readInstance(cell);
    }
  }

  private void readInstance(Cell cell) throws IOException, ClassNotFoundException {
    cell.raw = DeepAccess.allocate(readClass());
    cell.resolution = StateFormat.Resolution.values()[in.readByte()];
    Cell.Level[] levels = new Cell.Level[in.readByte()];
    for (int i = 0; i < levels.length; i++) {
      levels[i] =
          new Cell.Level(readClass(), StateFormat.LevelTag.values()[in.readByte()], readItems());
    }
    cell.levels = List.of(levels);
    if (cell.resolution != StateFormat.Resolution.REPLACE) {
      cell.publish(cell.raw);
    }
  }

  private List<@Nullable Object> readItems() throws IOException {
    int count = in.readInt();
    List<@Nullable Object> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(readItem());
    }
    return items;
  }

  private @Nullable Object readItem() throws IOException {
    return switch (ITEM_TAGS[in.readByte()]) {
      case NULL -> null;
      case PRIMITIVE -> Values.readBox(in);
      case BLOCK -> Values.readArray(in);
      case REFERENCE -> readReference();
      case FIELDS -> {
        List<@Nullable Object> values = readItems();
        List<String> fields = new ArrayList<>(values.size());
        while (fields.size() < values.size()) {
          fields.add(readName());
        }
        yield new Cell.Fields(fields, values);
      }
    };
  }

  private Cell readReference() throws IOException {
    int position = in.readInt();
    if (position >= 0) {
      return cells[position];
    }
    Cell known = new Cell();
    known.publish(statics.get(-1 - position));
    return known;
  }

  private Field readField() throws IOException, ClassNotFoundException {
    return DeepAccess.field(readClass(), readName());
  }

  private Class<?> readClass() throws IOException, ClassNotFoundException {
    String name = readName();
    Class<?> type = classes.get(name);
    if (type == null) {
      type = Class.forName(name, false, loader);
      classes.put(name, type);
    }
    return type;
  }

  /** A name is spelled out once, and after that given by its number. */
  private String readName() throws IOException {
    int number = in.readInt();
    if (number == names.size()) {
      names.add(in.readUTF());
    }
    return names.get(number);
  }
}
