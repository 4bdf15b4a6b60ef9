package dev.kindling.oracle;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Classes that take part in their own serialization. */
@SuppressWarnings("all")
final class SerializationIdioms extends Idioms {
  static class Rebuilt implements Serializable {
    final List<String> words = new ArrayList<>(List.of("a", "b"));
    transient Set<String> index = new TreeSet<>(words);

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      index = new TreeSet<>(words);
    }
  }

  static class Packed implements Serializable {
    transient int[] values = {1, 2, 3};
    String name = "p";

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.defaultWriteObject();
      out.writeInt(values.length);
      for (int v : values) out.writeByte(v);
      out.writeObject(LocalDate.EPOCH);
      out.writeUTF("end");
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      values = new int[in.readInt()];
      for (int i = 0; i < values.length; i++) values[i] = in.readByte();
      if (!in.readObject().equals(LocalDate.EPOCH) || !in.readUTF().equals("end"))
        throw new IOException();
    }
  }

  static class Lazily implements Serializable {
    String pattern = "a+";
    transient Pattern compiled;

    boolean test(String text) {
      if (compiled == null) compiled = Pattern.compile(pattern);
      return compiled.matcher(text).matches();
    }
  }

  static class Only implements Serializable {
    static final Only INSTANCE = new Only();
    int value;

    private Object readResolve() {
      return INSTANCE;
    }
  }

  static class Resolved implements Serializable {
    final String text;
    final transient int length;

    Resolved(String text) {
      this.text = text;
      this.length = text.length();
    }

    private Object readResolve() {
      return new Resolved(text);
    }
  }

  static class Forgetful implements Serializable {
    int kept = 1;
    int lost = 2;

    private Object writeReplace() {
      return new Forgetful();
    }
  }

  static class Connected implements Serializable {
    final String host;
    final Thread link = new Thread(() -> {});

    Connected(String host) {
      this.host = host;
    }

    private Object writeReplace() {
      return new Address(host);
    }

    private void readObject(ObjectInputStream in) throws IOException {
      throw new InvalidObjectException("use the proxy");
    }
  }

  record Address(String host) implements Serializable {
    private Object readResolve() {
      return new Connected(host);
    }
  }

  public static class External implements Externalizable {
    static int made;
    int value;

    public External() {
      made++;
    }

    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeInt(value);
    }

    public void readExternal(ObjectInput in) throws IOException {
      value = in.readInt();
    }
  }

  public static class ExternalCache implements Externalizable {
    transient String text;

    public ExternalCache() {}

    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeObject(text);
    }

    public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
      text = (String) in.readObject();
    }
  }

  static class Codes {
    static final Map<String, Integer> BY_NAME = new HashMap<>(Map.of("a", 7));
  }

  static class Coded implements Serializable {
    String name = "a";
    transient int code = Codes.BY_NAME.get(name);

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      code = Codes.BY_NAME.get(name);
    }

    public int hashCode() {
      return code;
    }
  }

  static class Counting implements Serializable {
    int uses = 1;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      uses++;
    }
  }

  static class Note implements Serializable {
    String text = "n";
    int[] marks = {1};
  }

  @Override
  protected void list() {
    travels(
        "hooks that would change a field",
        () -> {
          Counting counting = new Counting();
          return x -> counting.uses;
        });
    travels(
        "a transient index that readObject rebuilds",
        () -> {
          Rebuilt rebuilt = new Rebuilt();
          return x -> rebuilt.index;
        });
    travels(
        "a serial form of primitives and objects",
        () -> {
          Packed packed = new Packed();
          return x -> packed.name + Arrays.toString(packed.values);
        });
    travels(
        "a transient cache",
        () -> {
          Lazily lazily = new Lazily();
          lazily.test("a");
          return x -> lazily.test("aa");
        });
    travels(
        "a singleton with readResolve",
        () -> {
          Only only = Only.INSTANCE;
          only.value = 3;
          return x -> (only == Only.INSTANCE) + " " + only.value;
        });
    travels(
        "a readResolve that fills a transient field",
        () -> {
          Resolved resolved = new Resolved("abc");
          List<Resolved> twice = List.of(resolved, resolved);
          return x -> resolved.length + " " + (twice.get(1) == resolved);
        });
    travels(
        "a writeReplace that would lose a field",
        () -> {
          Forgetful forgetful = new Forgetful();
          forgetful.lost = 9;
          return x -> forgetful.lost;
        });
    travels(
        "a proxy for a field that cannot travel",
        () -> {
          Connected connected = new Connected("h");
          return x -> connected.host + connected.link.isAlive();
        });
    travels(
        "an Externalizable whose constructor counts",
        () -> {
          External external = new External();
          external.value = 5;
          return x -> external.value + " " + External.made;
        });
    travels(
        "an Externalizable with a transient field",
        () -> {
          ExternalCache cache = new ExternalCache();
          cache.text = "t";
          return x -> cache.text;
        });
    travels(
        "a readObject that reads a static map, in a key",
        () -> {
          Coded coded = new Coded();
          Set<Coded> set = new HashSet<>(List.of(coded));
          return x -> coded.code + " " + set.contains(coded);
        });
    travels(
        "serialization inside the function",
        () -> {
          Note note = new Note();
          return x -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(note);
            return Arrays.hashCode(bytes.toByteArray());
          };
        });
    travels(
        "bytes that were serialized here",
        () -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          new ObjectOutputStream(bytes).writeObject(new Note());
          byte[] saved = bytes.toByteArray();
          return x ->
              ((Note) new ObjectInputStream(new ByteArrayInputStream(saved)).readObject()).text;
        });
  }
}
