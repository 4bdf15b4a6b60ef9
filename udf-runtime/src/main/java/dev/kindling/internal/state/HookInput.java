package dev.kindling.internal.state;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.ObjectStreamClass;
import java.util.List;

/** Gives a {@code readObject} or {@code readExternal} method what its twin wrote on the client. */
final class HookInput extends ObjectInputStream {
  private final Restorer restorer;
  private final Object target;
  private final Cell.Level level;
  private int next;
  private DataInputStream block = new DataInputStream(InputStream.nullInputStream());

  HookInput(Restorer restorer, Object target, Cell.Level level) throws IOException {
    this.restorer = restorer;
    this.target = target;
    this.level = level;
  }

  /** The primitives that come next. */
  private DataInputStream data() throws IOException {
    if (block.available() == 0
        && next < level.items().size()
        && level.items().get(next) instanceof byte[] bytes) {
      next++;
      block = new DataInputStream(new ByteArrayInputStream(bytes));
    }
    return block;
  }

  private Cell.Fields nextFields() {
    if (next < level.items().size() && level.items().get(next) instanceof Cell.Fields fields) {
      next++;
      return fields;
    }
    return new Cell.Fields(List.of(), List.of());
  }

  @Override
  @SuppressWarnings("NullAway") // A stream may hold null.
  protected Object readObjectOverride() throws IOException {
    // A class may leave its default fields unread.
    nextFields();
    if (next == level.items().size()) {
      throw new EOFException(level.owner().getName() + " reads more objects than it wrote");
    }
    return Cell.valueOf(level.items().get(next++));
  }

  @Override
  public Object readUnshared() throws IOException {
    return readObjectOverride();
  }

  @Override
  public void defaultReadObject() {
    restorer.setFields(level.owner(), target, nextFields());
  }

  @Override
  public GetField readFields() {
    return new Named(level.owner(), nextFields());
  }

  @Override
  public void registerValidation(ObjectInputValidation validation, int priority) {
    restorer.validateAtEnd(validation);
  }

  @Override
  public int read() throws IOException {
    return data().read();
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    return length == 0 ? 0 : data().read(into, from, length);
  }

  @Override
  public int available() throws IOException {
    return data().available();
  }

  @Override
  public int skipBytes(int count) throws IOException {
    return data().skipBytes(count);
  }

  @Override
  public void readFully(byte[] into) throws IOException {
    data().readFully(into);
  }

  @Override
  public void readFully(byte[] into, int from, int length) throws IOException {
    data().readFully(into, from, length);
  }

  @Override
  public boolean readBoolean() throws IOException {
    return data().readBoolean();
  }

  @Override
  public byte readByte() throws IOException {
    return data().readByte();
  }

  @Override
  public int readUnsignedByte() throws IOException {
    return data().readUnsignedByte();
  }

  @Override
  public char readChar() throws IOException {
    return data().readChar();
  }

  @Override
  public short readShort() throws IOException {
    return data().readShort();
  }

  @Override
  public int readUnsignedShort() throws IOException {
    return data().readUnsignedShort();
  }

  @Override
  public int readInt() throws IOException {
    return data().readInt();
  }

  @Override
  public long readLong() throws IOException {
    return data().readLong();
  }

  @Override
  public float readFloat() throws IOException {
    return data().readFloat();
  }

  @Override
  public double readDouble() throws IOException {
    return data().readDouble();
  }

  @Override
  public String readUTF() throws IOException {
    return data().readUTF();
  }

  @Override
  public void close() {}

  private static final class Named extends GetField {
    private final Class<?> owner;
    private final Cell.Fields fields;

    Named(Class<?> owner, Cell.Fields fields) {
      this.owner = owner;
      this.fields = fields;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A field has the type that its class declared.
    private <T> T find(String name, T otherwise) {
      int position = fields.names().indexOf(name);
      return position < 0 ? otherwise : (T) Cell.valueOf(fields.values().get(position));
    }

    @Override
    public ObjectStreamClass getObjectStreamClass() {
      return ObjectStreamClass.lookup(owner);
    }

    @Override
    public boolean defaulted(String name) {
      return !fields.names().contains(name);
    }

    @Override
    public boolean get(String name, boolean otherwise) {
      return find(name, otherwise);
    }

    @Override
    public byte get(String name, byte otherwise) {
      return find(name, otherwise);
    }

    @Override
    public char get(String name, char otherwise) {
      return find(name, otherwise);
    }

    @Override
    public short get(String name, short otherwise) {
      return find(name, otherwise);
    }

    @Override
    public int get(String name, int otherwise) {
      return find(name, otherwise);
    }

    @Override
    public long get(String name, long otherwise) {
      return find(name, otherwise);
    }

    @Override
    public float get(String name, float otherwise) {
      return find(name, otherwise);
    }

    @Override
    public double get(String name, double otherwise) {
      return find(name, otherwise);
    }

    @Override
    public Object get(String name, Object otherwise) {
      return find(name, otherwise);
    }
  }
}
