package dev.kindling.internal.ship.state;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes what a {@code writeObject} or {@code writeExternal} method writes, as items of the graph.
 */
final class HookOutput extends ObjectOutputStream {
  /** Gives the item for an object at a place in the one that is being written. */
  interface Parts {
    @Nullable Node part(@Nullable Object value, Object place);
  }

  private final Parts parts;
  private final Supplier<Node.Fields> defaultFields;
  private final List<@Nullable Object> items = new ArrayList<>();
  private final ByteArrayOutputStream block = new ByteArrayOutputStream();
  private final DataOutputStream data = new DataOutputStream(block);
  private final Named named = new Named();
  private int objects;

  HookOutput(Parts parts, Supplier<Node.Fields> defaultFields) throws IOException {
    this.parts = parts;
    this.defaultFields = defaultFields;
  }

  List<@Nullable Object> items() {
    endBlock();
    return items;
  }

  private void endBlock() {
    if (block.size() > 0) {
      items.add(block.toByteArray());
      block.reset();
    }
  }

  @Override
  protected void writeObjectOverride(@Nullable Object value) {
    items().add(parts.part(value, objects++));
  }

  @Override
  public void writeUnshared(@Nullable Object value) {
    writeObjectOverride(value);
  }

  @Override
  public void defaultWriteObject() {
    items().add(defaultFields.get());
  }

  @Override
  public PutField putFields() {
    return named;
  }

  @Override
  public void writeFields() {
    items()
        .add(
            new Node.Fields(
                new ArrayList<>(named.values.keySet()), new ArrayList<>(named.values.values())));
  }

  @Override
  public void write(int value) throws IOException {
    data.write(value);
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    data.write(bytes);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    data.write(bytes, from, length);
  }

  @Override
  public void writeBoolean(boolean value) throws IOException {
    data.writeBoolean(value);
  }

  @Override
  public void writeByte(int value) throws IOException {
    data.writeByte(value);
  }

  @Override
  public void writeShort(int value) throws IOException {
    data.writeShort(value);
  }

  @Override
  public void writeChar(int value) throws IOException {
    data.writeChar(value);
  }

  @Override
  public void writeInt(int value) throws IOException {
    data.writeInt(value);
  }

  @Override
  public void writeLong(long value) throws IOException {
    data.writeLong(value);
  }

  @Override
  public void writeFloat(float value) throws IOException {
    data.writeFloat(value);
  }

  @Override
  public void writeDouble(double value) throws IOException {
    data.writeDouble(value);
  }

  @Override
  public void writeBytes(String text) throws IOException {
    data.writeBytes(text);
  }

  @Override
  public void writeChars(String text) throws IOException {
    data.writeChars(text);
  }

  @Override
  public void writeUTF(String text) throws IOException {
    data.writeUTF(text);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private final class Named extends PutField {
    final Map<String, @Nullable Object> values = new TreeMap<>();

    @Override
    public void put(String name, boolean value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, byte value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, char value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, short value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, int value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, long value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, float value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, double value) {
      values.put(name, value);
    }

    @Override
    public void put(String name, @Nullable Object value) {
      values.put(name, parts.part(value, name));
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    public void write(ObjectOutput out) {
      writeFields();
    }
  }
}
