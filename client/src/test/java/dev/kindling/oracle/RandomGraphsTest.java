package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded graphs of objects, with cycles, shared nodes, and keys whose hash codes read statics. */
@SuppressWarnings("all")
class RandomGraphsTest {
  private static final int GRAPHS = Integer.getInteger("oracle.graphs", 300);

  /** It is hashed by identity. */
  static class Cell {
    Object first;
    Object second;
  }

  static final class Hooked extends Cell implements Serializable {
    String name;
    transient String loud;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      loud = name.toUpperCase(Locale.ROOT) + Statics.ALIASES.size();
    }
  }

  /** It is hashed by a static map and a static number, and may be in a cycle with its own table. */
  static final class Key extends Cell {
    final LinkedList<String> names = new LinkedList<>();

    @Override
    public int hashCode() {
      return Statics.ALIASES.getOrDefault(names.getFirst(), 0) * Statics.salt + names.hashCode();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && that.names.equals(names);
    }
  }

  record Pair(Object left, Object right) {}

  /** A key that is hashed by value, and holds what is hashed by identity. */
  record Tag(Suit suit, Cell cell) {}

  enum Suit {
    HEARTS,
    SPADES {};

    Object held;
  }

  static final class Statics {
    static final Map<String, Integer> ALIASES = new HashMap<>();
    static final List<Object> LIST = new ArrayList<>();
    static int salt;
    static Object first;
    static Object second;
  }

  private static final class Generator {
    private final Random random;
    private final List<Object> all = new ArrayList<>();
    private final List<Object> keys = new ArrayList<>();
    private final List<Runnable> links = new ArrayList<>();

    Generator(long seed) {
      random = new Random(seed);
    }

    /** Mutable objects are linked last, to anything, and that makes the cycles. */
    Object generate() {
      Statics.salt = random.nextInt();
      Statics.ALIASES.clear();
      IntStream.range(0, 40)
          .filter(i -> random.nextBoolean())
          .forEach(i -> Statics.ALIASES.put("key" + i, random.nextInt()));
      all.addAll(List.of(Suit.values()));
      keys.addAll(all);
      for (int left = 3 + random.nextInt(40); left > 0; left--) {
        all.add(next());
      }
      links.forEach(Runnable::run);
      Arrays.stream(Suit.values()).forEach(suit -> suit.held = any());
      Statics.first = any();
      Statics.second = any();
      Statics.LIST.clear();
      Statics.LIST.addAll(some(all));
      return all.get(all.size() - 1);
    }

    private Object next() {
      return switch (random.nextInt(17)) {
        case 0 -> key(cell(new Cell()));
        case 1, 2 -> {
          Key key = cell(new Key());
          key.names.add("key" + all.size());
          yield key(key);
        }
        case 3 -> {
          Hooked hooked = cell(new Hooked());
          hooked.name = "hooked" + all.size();
          hooked.loud = hooked.name.toUpperCase(Locale.ROOT) + Statics.ALIASES.size();
          yield key(hooked);
        }
        case 4 -> key(new Tag(Suit.values()[random.nextInt(2)], cell(new Cell())));
        case 5 ->
            key(
                oneOf(
                    "text" + all.size(),
                    1000L + all.size(),
                    LocalDate.ofEpochDay(all.size()),
                    BigDecimal.valueOf(all.size(), 2)));
        case 6 -> new Pair(any(), any());
        case 7 ->
            oneOf(
                List.copyOf(some(all)),
                Optional.of(any()),
                Collections.unmodifiableList(new ArrayList<>(some(all))),
                ImmutableList.copyOf(some(all)));
        case 8 -> oneOf(Set.copyOf(some(keys)), Map.copyOf(Maps.toMap(some(keys), key -> any())));
        case 9 -> {
          Object captured = any();
          yield oneOf(
              (Supplier<Object>) () -> captured,
              (Supplier<Object>) () -> new Pair(captured, null).left());
        }
        case 10 -> {
          Object[] array = new Object[random.nextInt(4)];
          yield link(array, () -> Arrays.setAll(array, i -> any()));
        }
        case 11 -> {
          AtomicReference<Object> reference = new AtomicReference<>();
          yield link(reference, () -> reference.set(any()));
        }
        case 12 -> {
          Collection<Object> list =
              oneOf(
                  new ArrayList<>(),
                  new LinkedList<>(),
                  new ArrayDeque<>(),
                  new CopyOnWriteArrayList<>());
          yield link(list, () -> list.addAll(some(all)));
        }
        case 13, 14 -> {
          Set<Object> set =
              oneOf(
                  new HashSet<>(),
                  new LinkedHashSet<>(),
                  ConcurrentHashMap.newKeySet(),
                  Collections.newSetFromMap(new IdentityHashMap<>()));
          yield link(set, () -> set.addAll(some(keys)));
        }
        default -> {
          Map<Object, Object> map =
              oneOf(
                  new HashMap<>(),
                  new LinkedHashMap<>(),
                  new ConcurrentHashMap<>(),
                  new Hashtable<>(),
                  new IdentityHashMap<>());
          yield link(map, () -> some(keys).forEach(key -> map.put(key, any())));
        }
      };
    }

    private <T extends Cell> T cell(T cell) {
      return link(
          cell,
          () -> {
            cell.first = any();
            cell.second = random.nextBoolean() ? any() : null;
          });
    }

    private <T> T link(T object, Runnable later) {
      links.add(later);
      return object;
    }

    private Object key(Object key) {
      keys.add(key);
      return key;
    }

    private Object any() {
      return all.get(random.nextInt(all.size()));
    }

    private List<Object> some(List<Object> from) {
      return random.ints(random.nextInt(6), 0, from.size()).mapToObj(from::get).toList();
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }

  /** Writes out a graph's shape, with a number for each object, and looks every key up. */
  private static final class Printer {
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final Deque<Object> waiting = new ArrayDeque<>();
    private final StringBuilder text = new StringBuilder();

    /** A table's order is by identity hashes, so the keys are numbered first, from their list. */
    static String print(List<Object> keys, Object... roots) {
      Printer printer = new Printer();
      keys.forEach(printer::number);
      Arrays.stream(roots).forEach(printer::number);
      while (!printer.waiting.isEmpty()) {
        Object object = printer.waiting.remove();
        printer
            .text
            .append(printer.number(object))
            .append('=')
            .append(printer.describe(object))
            .append('\n');
      }
      return printer.text.toString();
    }

    private int number(Object object) {
      if (object != null && numbers.putIfAbsent(object, numbers.size()) == null) {
        waiting.add(object);
      }
      return object == null ? -1 : numbers.get(object);
    }

    private String describe(Object object) {
      if (object instanceof Supplier<?> supplier) {
        return "lambda" + number(supplier.get());
      }
      return object.getClass().getName()
          + parts(object).stream().map(this::number).toList()
          + details(object);
    }

    private List<?> parts(Object object) {
      if (object instanceof Cell cell) return Arrays.asList(cell.first, cell.second);
      if (object instanceof Pair pair) return List.of(pair.left(), pair.right());
      if (object instanceof Tag tag) return List.of(tag.suit(), tag.cell());
      if (object instanceof Suit suit) return List.of(suit.held);
      if (object instanceof Optional<?> optional) return optional.stream().toList();
      if (object instanceof AtomicReference<?> reference) return List.of(reference.get());
      if (object instanceof Object[] array) return Arrays.asList(array);
      if (object instanceof Map<?, ?> map)
        return ordered(map.keySet(), map instanceof LinkedHashMap).stream()
            .flatMap(key -> Stream.of(key, map.get(key)))
            .toList();
      if (object instanceof Set<?> set)
        return ordered(set, set instanceof LinkedHashSet).stream().filter(set::contains).toList();
      return object instanceof Collection<?> elements ? new ArrayList<>(elements) : List.of();
    }

    private List<?> ordered(Set<?> keys, boolean hasOrder) {
      return hasOrder
          ? new ArrayList<>(keys)
          : keys.stream().sorted(Comparator.comparing(numbers::get)).toList();
    }

    private static Object details(Object object) {
      if (object instanceof Hooked hooked) return hooked.loud;
      if (object instanceof Key key) return key.hashCode();
      return object instanceof String || object instanceof Number || object instanceof LocalDate
          ? object
          : "";
    }
  }

  @Test
  void eachGraphArrivesWithItsShapeOrIsRefused() {
    List<String> refusals = new ArrayList<>();
    try (Cluster cluster = new Cluster()) {
      for (int seed = 0; seed < GRAPHS; seed++) {
        Generator generator = new Generator(seed);
        Object root = generator.generate();
        List<Object> keys = generator.keys;
        try {
          Oracle.compare(
                  cluster,
                  x -> Printer.print(keys, root, Statics.first, Statics.second, Statics.LIST))
              .ifPresent(refusals::add);
        } catch (AssertionError e) {
          throw new AssertionError("seed " + seed, e);
        }
      }
    }
    System.out.println(refusals.size() + " of " + GRAPHS + " graphs are refused");
    assertThat(refusals).hasSizeLessThan(GRAPHS / 20);
  }
}
