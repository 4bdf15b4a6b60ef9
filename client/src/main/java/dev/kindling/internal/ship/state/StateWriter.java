package dev.kindling.internal.ship.state;

import com.google.protobuf.ByteString;
import dev.kindling.internal.state.StateFormat;
import dev.kindling.internal.state.StateFormat.ItemTag;
import dev.kindling.internal.state.Values;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the nodes of one blob in the {@link StateFormat}. The same state gives the same bytes. */
@SuppressWarnings("EnumOrdinal") // The writer and the reader are the same version of Kindling.
final class StateWriter {
  private final List<Node> nodes;

  private final Map<String, Integer> names = new HashMap<>();
  private final ByteString.Output bytes = ByteString.newOutput(1 << 10);
  private final com.google.common.io.CountingOutputStream counted =
      new com.google.common.io.CountingOutputStream(new BufferedOutputStream(bytes));
  private final DataOutputStream out = new DataOutputStream(counted);
  private final long[] sizes;

  /** The nodes come parts first, and may refer to those of the statics' blob. */
  StateWriter(List<Node> nodes) {
    this.nodes = nodes;

    this.sizes = new long[nodes.size()];
    for (int i = 0; i < sizes.length; i++) {
      nodes.get(i).writer = this;
      nodes.get(i).position = i;
    }
  }

  boolean holds(Node node) {
    return equals(node.writer);
  }

  ByteString write(List<GraphWalker.Root> roots, @Nullable Node result) {
    // This comes first, since it may change how a node in a cycle is resolved.
    List<@Nullable Node> steps = Schedule.of(nodes, this::holds);
    try {
      out.writeInt(nodes.size());
      for (int i = 0; i < sizes.length; i++) {
        long before = counted.getCount();
        writeNode(nodes.get(i));
        sizes[i] = counted.getCount() - before;
      }
      out.writeInt(roots.size());
      for (GraphWalker.Root root : roots) {
        out.writeByte(root.tag().ordinal());
        writeField(root.field());
        writeItem(root.item());
      }
      out.writeInt(steps.size());
      for (Node step : steps) {
        out.writeInt(step == null ? StateFormat.CHECK_TABLES : position(step));
      }
      writeItem(result);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteString();
  }

  /** The bytes that each of some nodes leads to, but for those that an earlier one led to. */
  Map<Node, Long> sizesBelow(List<Node> tops) {
    Map<Node, Long> totals = new HashMap<>();
    BitSet taken = new BitSet();
    for (Node top : tops) {
      long total = 0;
      Deque<Node> waiting = new ArrayDeque<>(List.of(top));
      for (Node node = waiting.poll(); node != null; node = waiting.poll()) {
        if (holds(node) && !taken.get(node.position)) {
          taken.set(node.position);
          total += sizes[node.position];
          waiting.addAll(node.parts());
        }
      }
      totals.merge(top, total, Long::sum);
    }
    return totals;
  }

  private void writeNode(Node node) throws IOException {
    out.writeByte(node.tag.ordinal());
    switch (node.tag) {
      case STRING, INTERNED_STRING -> Values.writeString((String) node.value, out);
      case BOX -> Values.writeBox(node.value, out);
      case CLASS -> writeName(((Class<?>) node.value).getName());
      case PRIMITIVE_ARRAY -> Values.writeArray(node.value, out);
      case CONSTANT -> writeField(Objects.requireNonNull(node.constant));
      case ARRAY -> {
        writeName(node.value.getClass().getComponentType().getName());
        writeItems(node.items);
      }
      case BUILT -> {
        out.writeByte(Objects.requireNonNull(node.factory).ordinal());
        writeItems(node.items);
      }
      case INSTANCE -> {
        writeName(node.value.getClass().getName());
        out.writeByte(node.resolution.ordinal());
        out.writeByte(node.levels.size());
        for (Node.Level level : node.levels) {
          writeName(level.owner().getName());
          out.writeByte(level.tag().ordinal());
          writeItems(level.items());
        }
      }
    }
  }

  private void writeItems(List<@Nullable Object> items) throws IOException {
    out.writeInt(items.size());
    for (Object item : items) {
      writeItem(item);
    }
  }

  private void writeItem(@Nullable Object item) throws IOException {
    if (item == null) {
      out.writeByte(ItemTag.NULL.ordinal());
    } else if (item instanceof Node node) {
      out.writeByte(ItemTag.REFERENCE.ordinal());
      out.writeInt(position(node));
    } else if (item instanceof byte[] block) {
      out.writeByte(ItemTag.BLOCK.ordinal());
      Values.writeArray(block, out);
    } else if (item instanceof Node.Fields fields) {
      out.writeByte(ItemTag.FIELDS.ordinal());
      writeItems(fields.values());
      for (String name : fields.names()) {
        writeName(name);
      }
    } else {
      out.writeByte(ItemTag.PRIMITIVE.ordinal());
      Values.writeBox(item, out);
    }
  }

  private int position(Node node) {
    return holds(node) ? node.position : -1 - node.position;
  }

  private void writeField(Field field) throws IOException {
    writeName(field.getDeclaringClass().getName());
    writeName(field.getName());
  }

  private void writeName(String name) throws IOException {
    Integer known = names.putIfAbsent(name, names.size());
    out.writeInt(known != null ? known : names.size() - 1);
    if (known == null) {
      out.writeUTF(name);
    }
  }
}
