package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.Inference;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A value for {@code with}, in the form in which a worker reads it.
 *
 * <p>The words are a tree in prefix order: {@code null}; {@code single}, {@code vector} and {@code
 * frame}, each of which takes the next table; the word "file" and a path; {@code list}, a count and
 * as many values; and {@code map} or {@code record}, then the keys and the list of their values.
 *
 * @param files by their paths in the folder of this value
 * @param texts the strings in it that lie outside frames, which may be secrets
 */
record Value(
    List<String> words,
    List<Frame> tables,
    SortedMap<String, byte[]> files,
    List<String> texts,
    String digest)
    implements Serializable {
  static final long MAX_FILE_BYTES = 1 << 30;

  /**
   * More texts than this are data, such as a vocabulary, and masking them would slow every line.
   */
  private static final int MOST_TEXTS = 1000;

  static Value of(Language language, String name, @Nullable Object value) {
    try {
      Builder builder = new Builder(name);
      builder.add(value, 0);
      builder.tables.forEach(table -> Codec.check(language, Frames.unwrap(table)));
      return builder.build();
    } catch (ConversionException e) {
      throw new IllegalArgumentException(
          "with(\""
              + name
              + "\", ...): "
              + e.getMessage()
              + ".\n  Pass a number, text, time, collection, map, record, frame or Path.");
    } catch (IOException e) {
      throw new UncheckedIOException("with(\"" + name + "\", ...): a file cannot be read: " + e, e);
    }
  }

  /** The words, for a worker that has the files in this folder. */
  List<String> wordsIn(Path folder) {
    List<String> placed = new ArrayList<>(words);
    for (int i = 0; i < placed.size(); i++) {
      if (placed.get(i).equals("file")) {
        placed.set(i + 1, folder.resolve(placed.get(i + 1)).toString());
      }
    }
    return placed;
  }

  @Override
  public String toString() {
    return "a value";
  }

  private static final class Builder {
    private final List<String> words = new ArrayList<>();
    private final List<Frame> tables = new ArrayList<>();
    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private final List<String> texts = new ArrayList<>();
    private long fileBytes;

    /** Whether what is being added lies under a name such as "password". */
    private boolean telling;

    Builder(String name) {
      telling = Secrets.isTelling(name);
    }

    void add(@Nullable Object value, int depth) throws IOException {
      if (depth > DataType.MAX_DEPTH) {
        throw new ConversionException("values nest at most " + DataType.MAX_DEPTH + " deep");
      }
      if (value == null) {
        words.add("null");
      } else if (value instanceof Path path) {
        addFiles(path);
      } else if (value instanceof File file) {
        addFiles(file.toPath());
      } else if (value instanceof Frame frame) {
        addTable("frame", frame);
      } else if (value instanceof Column column) {
        addTable("vector", Frame.of(column));
      } else if (value instanceof Row row) {
        addPairs("record", row.schema().names(), row.values(), depth);
      } else if (value instanceof Record record) {
        Map<String, @Nullable Object> components = Inference.componentsOf(record);
        addPairs("record", components.keySet(), components.values(), depth);
      } else if (value instanceof Map<?, ?> map) {
        addPairs("map", map.keySet(), map.values(), depth);
      } else {
        addCollectionOrSingle(value, depth);
      }
    }

    private void addCollectionOrSingle(Object value, int depth) throws IOException {
      Collection<?> elements = value instanceof char[] ? null : Inference.elementsOf(value);
      if (elements == null) {
        Object single =
            value instanceof char[] text
                ? new String(text)
                : value instanceof CharSequence || value instanceof Character
                    ? value.toString()
                    : value;
        addTexts(List.of(single));
        addTable("single", Frame.row("value", single));
      } else if (isVector(elements)) {
        addTexts(elements);
        addTable("vector", Frame.of(Column.of("value", new ArrayList<>(elements))));
      } else {
        addList(elements, depth);
      }
    }

    /** Whether the elements are single values of one kind, of which R makes a vector. */
    private static boolean isVector(Collection<?> elements) {
      Set<Class<?>> classes = new HashSet<>();
      elements.stream()
          .filter(Objects::nonNull)
          .forEach(element -> classes.add(element.getClass()));
      return Set.of(Integer.class, Long.class, Double.class).containsAll(classes)
          || (classes.size() == 1 && Inference.typeOfClass(classes.iterator().next()) != null);
    }

    private void addTexts(Collection<?> values) {
      for (Object value : values) {
        Object text =
            telling && value instanceof byte[] bytes && bytes.length <= 4096
                ? new String(bytes, UTF_8)
                : value;
        if (text instanceof String secret && Secrets.mayBe(secret, telling)) {
          texts.add(secret);
        }
      }
    }

    private void addList(Collection<?> elements, int depth) throws IOException {
      words.addAll(List.of("list", Integer.toString(elements.size())));
      for (Object element : elements) {
        add(element, depth + 1);
      }
    }

    private void addPairs(String kind, Collection<?> keys, Collection<?> values, int depth)
        throws IOException {
      words.add(kind);
      if (!isVector(keys)) {
        throw new ConversionException("a map's keys must be single values of one type");
      }
      addTable("vector", Frame.of(Column.of("key", new ArrayList<>(keys))));
      words.addAll(List.of("list", Integer.toString(values.size())));
      boolean outer = telling;
      Iterator<?> names = keys.iterator();
      for (Object value : values) {
        telling = Secrets.isTelling(String.valueOf(names.next())) || outer;
        add(value, depth + 1);
      }
      telling = outer;
    }

    private void addTable(String kind, Frame table) {
      words.add(kind);
      tables.add(table);
    }

    private void addFiles(Path path) throws IOException {
      String name = words.size() + "/" + path.toAbsolutePath().normalize().getFileName();
      for (Path file : Folders.filesAt(path)) {
        fileBytes += Files.size(file);
        if (fileBytes > MAX_FILE_BYTES) {
          throw new IOException(path + " takes more than the limit of 1 GiB");
        }
        String inside = file.equals(path) ? "" : "/" + Folders.slashed(path.relativize(file));
        files.put(name + inside, Files.readAllBytes(file));
      }
      words.addAll(List.of("file", name));
    }

    Value build() throws IOException {
      Digest digest = new Digest();
      words.forEach(digest::add);
      digest.add(files);
      for (Frame table : tables) {
        new ArrowWriter(table.schema(), digest::add, false).write(Frames.unwrap(table));
      }
      return new Value(
          List.copyOf(words),
          List.copyOf(tables),
          files,
          texts.size() > MOST_TEXTS ? List.of() : List.copyOf(texts),
          digest.finish());
    }
  }
}
