package dev.kindling.oracle;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Static fields and initializers. */
@SuppressWarnings("all")
final class StaticIdioms extends Idioms {
  static int threshold = 1;
  static final String CONSTANT = "constant";
  static final Object SENTINEL = new Object();

  static class Item {}

  static final List<Item> ITEMS = List.of(new Item(), new Item());
  static final Map<Item, Double> WEIGHTS = new HashMap<>();

  static class Ids {
    static int next;
  }

  enum Token {
    X,
    Y,
    Z;
    final int id = Ids.next++;
  }

  static class Names {
    static final List<String> ALL = new ArrayList<>();
  }

  enum Named {
    P,
    Q;

    Named() {
      Names.ALL.add(name());
    }
  }

  static class Registry {
    static final Map<String, String> ALL = new TreeMap<>();
  }

  static class Plugin {
    static {
      Registry.ALL.merge("a", "A", String::concat);
    }

    static void load() {}
  }

  static class Parent {
    static {
      Registry.ALL.merge("parent", "P", String::concat);
    }
  }

  static class Child extends Parent {}

  static class Words {
    static final List<String> ALL = new ArrayList<>(List.of("a"));
    static final Predicate<String> KNOWN = new HashSet<>(ALL)::contains;
  }

  record Money(BigDecimal value) {
    static int scale = 2;

    Money {
      value = value.setScale(scale, RoundingMode.HALF_UP);
    }
  }

  static class Fees {
    static final List<Money> ALL = List.of(new Money(new BigDecimal("1.49")));
  }

  record Word(String text) {
    static final Set<String> SYNONYMS = new HashSet<>(List.of("the", "a"));

    String key() {
      return SYNONYMS.contains(text.toLowerCase(Locale.ROOT)) ? "article" : text;
    }

    public int hashCode() {
      return key().hashCode();
    }

    public boolean equals(Object o) {
      return o instanceof Word word && word.key().equals(key());
    }
  }

  static class Dictionary {
    static final Set<Word> STOP = new HashSet<>(List.of(new Word("The")));
    static final Set<Word> FIXED = Set.of(new Word("A"), new Word("cat"), new Word("dog"));
  }

  static class Formats {
    static String pattern = "yyyy";
    static final DateTimeFormatter YEAR = DateTimeFormatter.ofPattern(pattern);
    static final DateTimeFormatter HOUR = DateTimeFormatter.ofPattern("yyyy-MM-dd HH");
    static final DateTimeFormatter AT_UTC = HOUR.withZone(ZoneOffset.UTC);
    static final List<DateTimeFormatter> ALL =
        Stream.of("dd/MM/yyyy", "d MMMM uuuu")
            .map(p -> DateTimeFormatter.ofPattern(p, Locale.GERMAN))
            .toList();
  }

  static class Operators {
    static final Map<String, BinaryOperator<Integer>> ALL =
        Map.of("+", (a, b) -> a + b, "*", (a, b) -> a * b, "max", Math::max);
  }

  static class Singleton {
    private static Singleton instance;
    int value;

    static synchronized Singleton get() {
      if (instance == null) instance = new Singleton();
      return instance;
    }
  }

  static class Lazy {
    static class Holder {
      static final long SEED = new Random().nextLong();
    }
  }

  interface Scales {
    Map<String, Integer> BY = new HashMap<>();

    default int scale() {
      return BY.get("by");
    }
  }

  static class Scaled implements Scales {}

  static class Ping {
    static final Object OTHER = Pong.SELF;
    static final Ping SELF = new Ping();
  }

  static class Pong {
    static final Pong SELF = new Pong();
    static final Object OTHER = Ping.SELF;
  }

  static class Memo {
    static final Map<Integer, Long> KNOWN = new HashMap<>();

    static long fib(int n) {
      if (n < 2) return n;
      Long known = KNOWN.get(n);
      if (known == null) KNOWN.put(n, known = fib(n - 1) + fib(n - 2));
      return known;
    }
  }

  static class Table {
    static final double[] SQUARES = new double[10];

    static {
      for (int i = 0; i < 10; i++) SQUARES[i] = i * i;
    }
  }

  static class Mixed {
    static final Thread WORKER = new Thread(() -> {});
    static int wanted = 4;
  }

  static class Getter {
    int value = 2;

    Thread getWorker() {
      return Mixed.WORKER;
    }
  }

  static class Locals {
    static final ThreadLocal<StringBuilder> TEXT =
        ThreadLocal.withInitial(() -> new StringBuilder("fresh"));
    static final ThreadLocal<String> USER = new ThreadLocal<>();
    static final ThreadLocal<Integer> OWN =
        new ThreadLocal<>() {
          @Override
          protected Integer initialValue() {
            return threshold;
          }
        };
  }

  static class Logs {
    static final org.slf4j.Logger SLF4J = LoggerFactory.getLogger(Logs.class);
    static final java.util.logging.Logger JUL = java.util.logging.Logger.getLogger("a.b");
    static final System.Logger SYSTEM = System.getLogger("c");
  }

  static class Broken {
    static final int VALUE = Integer.parseInt("x");
  }

  static class Base {
    static String inherited = "before";
  }

  static class Derived extends Base {}

  static class Pool {
    static final ExecutorService THREADS = Executors.newCachedThreadPool();
  }

  @Override
  protected void list() {
    travels(
        "a static that was assigned",
        () -> {
          threshold = 5;
          return x -> threshold;
        });
    travels("a static that the function assigns", () -> x -> ++threshold);
    travels("a constant", () -> x -> CONSTANT);
    travels(
        "a static reached through a subclass",
        () -> {
          Base.inherited = "after";
          return x -> Derived.inherited;
        });
    travels(
        "a sentinel that is captured too",
        () -> {
          Object same = SENTINEL;
          return x -> same == SENTINEL;
        });
    travels(
        "a captured element of a static list",
        () -> {
          Item item = ITEMS.get(1);
          return x -> ITEMS.indexOf(item);
        });
    travels(
        "a captured key of a static map",
        () -> {
          Item item = new Item();
          WEIGHTS.put(item, 2.5);
          return x -> WEIGHTS.getOrDefault(item, 0.0);
        });
    travels("enum ids from a counter", () -> x -> Token.X.id + "," + Token.Z.id + "," + Ids.next);
    travels("constants that register themselves", () -> x -> Named.P + " " + Names.ALL);
    travels(
        "a class that registers itself when first used",
        () ->
            x -> {
              Plugin.load();
              return Registry.ALL;
            });
    travels(
        "the initializer of a superclass", () -> x -> new Child() != null ? Registry.ALL : null);
    travels(
        "a reference bound to a copy",
        () -> {
          Words.ALL.add("b");
          return x -> Words.KNOWN.test("b");
        });
    travels(
        "a constructor that read a static",
        () -> {
          Fees.ALL.size();
          Money.scale = 0;
          return x -> Fees.ALL;
        });
    travels(
        "a hash code that reads a static set",
        () ->
            x ->
                List.of(
                    Dictionary.STOP.contains(new Word("a")),
                    Dictionary.FIXED.contains(new Word("the"))));
    travels(
        "a formatter whose pattern has changed since",
        () -> {
          Formats.YEAR.toString();
          Formats.pattern = "MM";
          return x -> Formats.YEAR.format(LocalDate.EPOCH);
        });
    travels("a formatter made from another", () -> x -> Formats.AT_UTC.format(Instant.EPOCH));
    travels(
        "a static list of German formatters",
        () -> x -> Formats.ALL.stream().map(LocalDate.of(2020, 3, 1)::format).toList());
    travels(
        "a static map of lambdas",
        () ->
            x ->
                Stream.of("+", "*", "max")
                    .map(name -> Operators.ALL.get(name).apply(3, 4))
                    .toList());
    travels(
        "a lazy singleton that has been made",
        () -> {
          Singleton.get().value = 8;
          return x -> Singleton.get().value;
        });
    travels("a holder that draws a random number", () -> x -> Lazy.Holder.SEED);
    travels(
        "the field of an interface",
        () -> {
          Scales.BY.put("by", 2);
          return x -> new Scaled().scale();
        });
    travels(
        "initializers that need each other",
        () -> x -> List.of(Ping.OTHER == Pong.SELF, Pong.OTHER == Ping.SELF, Pong.OTHER == null));
    travels(
        "a memo table",
        () -> {
          Memo.fib(20);
          return x -> Memo.KNOWN.size() + " " + Memo.fib(40);
        });
    travels("a table that a static block filled", () -> x -> Table.SQUARES[7]);
    travels("a static beside a thread", () -> x -> Mixed.wanted);
    travels(
        "an unused getter of a static thread",
        () -> {
          List<Getter> getters = List.of(new Getter());
          return x -> getters.get(0).value;
        });
    travels(
        "a thread-local that has not been used",
        () -> x -> Locals.TEXT.get().append("!").toString() + Locals.OWN.get());
    travels(
        "a thread-local that has been set",
        () -> {
          Locals.USER.set("ann");
          return x -> Locals.USER.get();
        });
    travels(
        "loggers",
        () ->
            x -> {
              Logs.SLF4J.debug("{}", x);
              return Logs.JUL.getName() + Logs.SYSTEM.getName();
            });
    isRefused(
        "an initializer that fails",
        "StaticIdioms$Broken could not be read here",
        () -> x -> Broken.VALUE);
    isRefused(
        "a static pool of threads",
        "static field dev.kindling.oracle.StaticIdioms$Pool.THREADS",
        () -> x -> Pool.THREADS.isShutdown());
  }
}
