package dev.kindling.oracle;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The JDK's collections, with their order, their views and their keys. */
@SuppressWarnings("all")
final class CollectionIdioms extends Idioms {
  enum Size {
    S,
    M,
    L
  }

  record Key(String name, Size size) {}

  static class Plain {}

  static class Person {
    final String name;
    final Set<Person> friends = new HashSet<>();

    Person(String name) {
      this.name = name;
    }

    public int hashCode() {
      return name.hashCode();
    }

    public boolean equals(Object o) {
      return o instanceof Person p && p.name.equals(name);
    }
  }

  static class Tagged {
    final Set<String> tags = new HashSet<>();
    final LinkedList<String> path = new LinkedList<>();
    Set<Tagged> owner;

    public int hashCode() {
      return tags.hashCode() + path.hashCode();
    }

    public boolean equals(Object o) {
      return o instanceof Tagged t && t.tags.equals(tags) && t.path.equals(path);
    }
  }

  static class Lru extends LinkedHashMap<String, Integer> {
    final int limit;

    Lru(int limit) {
      super(16, 0.75f, true);
      this.limit = limit;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
      return size() > limit;
    }
  }

  static class Shouting extends HashMap<String, String> {
    @Override
    public String put(String key, String value) {
      return super.put(key + "!", value);
    }
  }

  static class Range extends AbstractList<Integer> {
    final int size;

    Range(int size) {
      this.size = size;
    }

    public Integer get(int i) {
      return i;
    }

    public int size() {
      return size;
    }
  }

  static class LazyHash {
    final Size size;
    private int hash;

    LazyHash(Size size) {
      this.size = size;
    }

    public int hashCode() {
      if (hash == 0) hash = Objects.hash(size);
      return hash;
    }

    public boolean equals(Object o) {
      return o instanceof LazyHash other && other.size == size;
    }
  }

  static class EagerHash {
    final Object part;
    final int hash;

    EagerHash(Object part) {
      this.part = part;
      this.hash = 31 * part.hashCode();
    }

    public int hashCode() {
      return hash;
    }

    public boolean equals(Object o) {
      return o instanceof EagerHash other && other.part.equals(part);
    }
  }

  static class OwnTable {
    final Object[] slots = new Object[64];

    void add(Object key) {
      slots[key.hashCode() & 63] = key;
    }

    boolean has(Object key) {
      return key.equals(slots[key.hashCode() & 63]);
    }
  }

  private static <M extends Map<String, Integer>> M filled(M map, int count) {
    for (int i = 0; i < count; i++) map.put("key" + i * 37, i);
    return map;
  }

  @Override
  protected void list() {
    for (Supplier<Collection<String>> make :
        List.<Supplier<Collection<String>>>of(
            ArrayList::new,
            LinkedList::new,
            ArrayDeque::new,
            Vector::new,
            Stack::new,
            HashSet::new,
            LinkedHashSet::new,
            TreeSet::new,
            PriorityQueue::new,
            CopyOnWriteArrayList::new,
            ConcurrentLinkedQueue::new,
            LinkedBlockingQueue::new,
            () -> new ArrayBlockingQueue<>(40),
            ConcurrentHashMap::newKeySet)) {
      travels(
          "a " + make.get().getClass().getSimpleName() + " in its order",
          () -> {
            Collection<String> all = make.get();
            all.addAll(filled(new HashMap<>(), 12).keySet());
            return x -> all.toString() + all.add("more") + all;
          });
    }
    for (Supplier<Map<String, Integer>> make :
        List.<Supplier<Map<String, Integer>>>of(
            HashMap::new,
            LinkedHashMap::new,
            TreeMap::new,
            Hashtable::new,
            ConcurrentHashMap::new,
            ConcurrentSkipListMap::new)) {
      travels(
          "a " + make.get().getClass().getSimpleName() + " in its order",
          () -> {
            Map<String, Integer> map = filled(make.get(), 48);
            return x -> map.toString() + map.put("more", 0) + map;
          });
    }
    travels(
        "a map that was made large",
        () -> {
          Map<String, Integer> map = filled(new HashMap<>(4096), 10);
          return x -> map;
        });
    travels(
        "a map that has shrunk",
        () -> {
          Map<String, Integer> map = filled(new ConcurrentHashMap<>(), 500);
          map.values().removeIf(i -> i > 9);
          return x -> map;
        });
    travels(
        "an empty map that was made large",
        () -> {
          Map<String, Integer> map = new HashMap<>(1000);
          return x -> filled(map, 9);
        });
    travels(
        "null as a key and a value",
        () -> {
          Map<String, String> map = new HashMap<>();
          map.put(null, "a");
          map.put("b", null);
          return x -> map;
        });
    travels(
        "a map in access order",
        () -> {
          Lru cache = filled(new Lru(3), 3);
          cache.get("key0");
          return x -> {
            cache.put("new", 9);
            return cache;
          };
        });
    travels(
        "a map that overrides put",
        () -> {
          Shouting map = new Shouting();
          map.put("a", "b");
          return x -> map;
        });
    travels(
        "double-brace initialization",
        () -> {
          Map<String, Integer> map =
              new HashMap<>() {
                {
                  put("a", 1);
                }
              };
          return x -> map;
        });
    travels(
        "a list of the user's own",
        () -> {
          List<Integer> range = new Range(4);
          return x -> range.subList(1, 3);
        });
    travels(
        "properties with defaults",
        () -> {
          Properties defaults = new Properties();
          defaults.setProperty("a", "1");
          Properties own = new Properties(defaults);
          own.setProperty("b", "2");
          return x -> own.getProperty("a") + own;
        });
    travels(
        "immutable lists of each size",
        () -> {
          List<?> lists =
              List.of(
                  List.of(),
                  List.of(1),
                  List.of(1, 2),
                  List.of(1, 2, 3),
                  Stream.of(1, null).toList());
          return x -> lists;
        });
    travels(
        "immutable sets and maps of each size",
        () -> {
          List<Set<Integer>> sets = List.of(Set.of(), Set.of(1), Set.of(1, 2), Set.of(1, 2, 3));
          List<Map<Integer, Integer>> maps = List.of(Map.of(), Map.of(1, 2), Map.of(1, 2, 3, 4));
          return x ->
              sets.stream().map(s -> s.contains(2)).toList()
                  + " "
                  + maps.stream().map(m -> m.get(3)).toList();
        });
    travels(
        "an immutable list stays immutable",
        () -> {
          List<Integer> list = List.of(1);
          return x -> {
            try {
              return list.add(2);
            } catch (UnsupportedOperationException e) {
              return "no";
            }
          };
        });
    travels(
        "an unmodifiable view and its list",
        () -> {
          List<String> list = new ArrayList<>();
          List<String> view = Collections.unmodifiableList(list);
          return x -> {
            list.add("seen");
            return view;
          };
        });
    travels(
        "a synchronized map",
        () -> {
          Map<String, Integer> map = Collections.synchronizedMap(filled(new TreeMap<>(), 3));
          return x -> map;
        });
    travels(
        "the empty and single collections",
        () -> {
          List<?> all =
              List.of(
                  Collections.emptyList(),
                  Collections.emptyMap(),
                  Collections.singleton(1),
                  Collections.singletonMap(1, 2),
                  Collections.nCopies(2, "a"));
          return x -> all + " " + (all.get(0) == Collections.emptyList());
        });
    travels(
        "a list over an array",
        () -> {
          String[] array = {"a"};
          List<String> list = Arrays.asList(array);
          return x -> {
            array[0] = "b";
            return list;
          };
        });
    travels(
        "the keys and values of a map",
        () -> {
          Map<String, Integer> map = filled(new HashMap<>(), 3);
          Set<String> keys = map.keySet();
          Collection<Integer> values = map.values();
          return x -> {
            map.put("z", 9);
            return keys + " " + values;
          };
        });
    travels(
        "a sublist",
        () -> {
          List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
          List<Integer> part = list.subList(1, 3);
          return x -> {
            part.set(0, 9);
            return list;
          };
        });
    travels(
        "a part of a sorted map",
        () -> {
          TreeMap<String, Integer> map = filled(new TreeMap<>(), 5);
          Map<String, Integer> head = map.headMap("key2");
          return x -> {
            map.put("a", 0);
            return head;
          };
        });
    travels(
        "a sorted map with a lambda",
        () -> {
          Map<String, Integer> map = filled(new TreeMap<>((a, b) -> b.compareTo(a)), 4);
          return x -> map + " " + map.get("key37");
        });
    travels(
        "a set that ignores case",
        () -> {
          Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
          set.add("Ab");
          return x -> set.contains("aB");
        });
    travels(
        "a queue ordered by a map",
        () -> {
          Map<String, Integer> rank = filled(new HashMap<>(), 5);
          PriorityQueue<String> queue =
              new PriorityQueue<>(Comparator.comparing(key -> -rank.get(key)));
          queue.addAll(rank.keySet());
          return x -> queue.poll() + queue.poll();
        });
    travels(
        "entries",
        () -> {
          List<Map.Entry<String, Integer>> entries =
              List.of(Map.entry("a", 1), new AbstractMap.SimpleEntry<>("b", 2));
          return x -> entries;
        });
    travels(
        "an EnumMap and an EnumSet",
        () -> {
          Map<Size, Integer> map = new EnumMap<>(Map.of(Size.L, 3));
          EnumSet<Size> set = EnumSet.of(Size.S);
          return x -> map + " " + EnumSet.complementOf(set);
        });
    travels(
        "enum keys in hash tables",
        () -> {
          Map<Size, Integer> map = new HashMap<>(Map.of(Size.M, 2));
          Map<Key, Integer> fixed = Map.of(new Key("a", Size.S), 1, new Key("b", Size.L), 2);
          return x -> map.get(Size.M) + " " + fixed.get(new Key("b", Size.L));
        });
    travels(
        "classes as keys",
        () -> {
          Map<Class<?>, String> names =
              new HashMap<>(Map.of(Plain.class, "plain", int[].class, "ints", int.class, "int"));
          return x ->
              names.get(new Plain().getClass()) + names.get(int[].class) + names.get(int.class);
        });
    travels(
        "an identity map",
        () -> {
          String a = new String("a");
          Map<String, Integer> map = new IdentityHashMap<>();
          map.put(a, 1);
          return x -> map.get(a) + " " + map.get("a");
        });
    travels(
        "friends who hold each other in sets",
        () -> {
          Person a = new Person("a");
          Person b = new Person("b");
          a.friends.add(b);
          b.friends.add(a);
          a.friends.add(a);
          return x -> a.friends.contains(b) && b.friends.contains(a) && a.friends.contains(a);
        });
    travels(
        "a key whose hash needs collections in its cycle",
        () -> {
          Tagged tagged = new Tagged();
          tagged.tags.add("t");
          tagged.path.add("p");
          tagged.owner = new HashSet<>(List.of(tagged));
          Set<String> tags = tagged.tags;
          return x -> tags.size() + " " + tagged.owner.contains(tagged);
        });
    travels(
        "a map that holds itself",
        () -> {
          Map<String, Object> map = new HashMap<>();
          map.put("self", map);
          return x -> map.get("self") == map;
        });
    travels(
        "a hash code that is cached when first asked for",
        () -> {
          Set<LazyHash> set = new HashSet<>(List.of(new LazyHash(Size.M)));
          return x -> set.contains(new LazyHash(Size.M));
        });
    travels(
        "a stored hash code of text",
        () -> {
          Set<EagerHash> set = new HashSet<>(List.of(new EagerHash("a")));
          return x -> set.contains(new EagerHash("a"));
        });
    travels(
        "a hash table of the user's own, of text",
        () -> {
          OwnTable table = new OwnTable();
          table.add("a");
          return x -> table.has("a");
        });
    isRefused(
        "a stored hash code of an enum",
        "its field hash keeps the hash code",
        () -> {
          Set<EagerHash> set = new HashSet<>(List.of(new EagerHash(Size.M)));
          return x -> set.contains(new EagerHash(Size.M));
        });
    isRefused(
        "a hash table of the user's own, of enums",
        "table (OwnTable)",
        () -> {
          OwnTable table = new OwnTable();
          table.add(Size.M);
          return x -> table.has(Size.M);
        });
    isRefused(
        "a key that has changed",
        "one of its keys has changed",
        () -> {
          List<Integer> key = new ArrayList<>();
          Set<List<Integer>> set = new HashSet<>(List.of(key));
          key.add(7);
          return x -> set.contains(key);
        });
    isRefused(
        "an iterator",
        "rest (Itr)",
        () -> {
          Iterator<Integer> rest = new ArrayList<>(List.of(1)).iterator();
          return x -> rest.next();
        });
  }
}
