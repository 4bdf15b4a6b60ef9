package dev.kindling.oracle;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.udf.Scalar;
import java.io.IOException;
import java.io.Serializable;
import java.net.Socket;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lambdas, classes, records and enums. */
@SuppressWarnings("all")
final class LanguageIdioms extends Idioms {
  private int factor = 3;
  private final Thread unused = Thread.currentThread();

  static class Base {
    double scale = 1;

    String name() {
      return "base";
    }

    Object score(Object x) {
      return name() + scale;
    }
  }

  static class Cheap extends Base implements Serializable {
    @Override
    String name() {
      return "cheap";
    }
  }

  static class Dear extends Base {
    @Override
    String name() {
      return "dear" + super.name();
    }
  }

  static class Shadow extends Base {
    double scale = 7;
  }

  interface Shape {
    double area();

    default String describe() {
      return "area " + area();
    }

    static Shape unit() {
      return () -> 1;
    }
  }

  record Circle(double radius) implements Shape {
    public double area() {
      return 3 * radius * radius;
    }
  }

  record Cents(long value) {
    Cents {
      value = value * 100;
    }
  }

  record Tree(String name, List<Tree> links) {
    public String toString() {
      return name;
    }
  }

  record Pair<A, B>(A first, B second) {}

  record Span(int[] ends, Optional<String> label) {}

  sealed interface Term permits Number1, Sum {}

  record Number1(int value) implements Term {}

  record Sum(Term left, Term right) implements Term {}

  static int evaluate(Term term) {
    return term instanceof Sum sum
        ? evaluate(sum.left()) + evaluate(sum.right())
        : ((Number1) term).value();
  }

  enum Color {
    RED,
    GREEN,
    BLUE
  }

  enum Rates {
    INSTANCE;
    final Map<String, Double> map = new HashMap<>();
  }

  enum Op {
    TIMES {
      int k = 1;

      int apply(int a) {
        return a * k;
      }

      void set(int x) {
        k = x;
      }
    };

    abstract int apply(int a);

    abstract void set(int x);
  }

  enum Arithmetic {
    PLUS(Integer::sum),
    MAX(Math::max),
    MINUS((a, b) -> a - b);
    final IntBinaryOperator op;

    Arithmetic(IntBinaryOperator op) {
      this.op = op;
    }
  }

  enum Planet {
    EARTH("e"),
    MARS("m");
    static final Map<String, Planet> BY_CODE = new HashMap<>();

    static {
      for (Planet p : values()) BY_CODE.put(p.code, p);
    }

    final String code;

    Planet(String code) {
      this.code = code;
    }

    public String toString() {
      return "planet " + code;
    }
  }

  enum Light {
    ON,
    OFF;
    Light next;

    static {
      ON.next = OFF;
      OFF.next = ON;
    }
  }

  static class Link {
    Link next;
    int value;

    Link(Link next, int value) {
      this.next = next;
      this.value = value;
    }
  }

  static class Counted {
    static int made;
    final int id = ++made;
  }

  static class Holder {
    Scalar.Of1<Object> function;
    int offset = 5;
  }

  static class Primitives {
    boolean z = true;
    byte b = -1;
    char c = '\uffff';
    short s = -2;
    int i = -3;
    long j = Long.MIN_VALUE;
    float f = -0f;
    double d = Double.longBitsToDouble(0x7ff8000000000123L);
  }

  static class Version implements Comparable<Version> {
    final int n;

    Version(int n) {
      this.n = n;
    }

    public int compareTo(Version o) {
      return o.n - n;
    }

    public String toString() {
      return "v" + n;
    }
  }

  static class Countdown implements Iterable<Integer> {
    int from = 3;

    public Iterator<Integer> iterator() {
      return IntStream.range(0, from).map(i -> from - i).iterator();
    }
  }

  static class Copyable implements Cloneable {
    int a = 4;

    Copyable copy() throws CloneNotSupportedException {
      return (Copyable) clone();
    }
  }

  static class Oops extends Exception {
    final int code;

    Oops(int code) {
      super("oops " + code);
      this.code = code;
    }
  }

  static class Resource implements AutoCloseable {
    final List<String> log = new ArrayList<>();

    public void close() {
      log.add("closed");
    }
  }

  static class Scorer implements Scalar.Of1<Object> {
    private final int weight = Integer.parseInt("4");

    public Object apply(Object x) {
      return (Long) x * weight;
    }
  }

  static class Mixed {
    int wanted = 1;
    Thread thread = Thread.currentThread();
    Socket socket = new Socket();
  }

  static class Builder {
    private String text = "";

    Builder add(String more) {
      text += more;
      return this;
    }
  }

  static class Secretive {
    private int hidden = 9;

    private Secretive() {}

    private static int twice(int a) {
      return 2 * a;
    }
  }

  abstract static class Template<T> {
    abstract T seed();

    List<T> run() {
      return List.of(seed(), seed());
    }
  }

  interface Marker {}

  interface Source<T> {
    T get();
  }

  interface TextSource {
    String get();
  }

  interface Both extends Source<String>, TextSource {}

  class Inner {
    int twice() {
      return 2 * factor;
    }
  }

  static String join(String... parts) {
    return String.join("+", parts);
  }

  private Object tripled(Object x) {
    return (Long) x * factor;
  }

  @Override
  protected void list() {
    lambdas();
    classes();
    recordsAndEnums();
  }

  private void lambdas() {
    travels("a lambda that captures nothing", () -> x -> (Long) x + 1);
    travels(
        "captured primitives",
        () -> {
          int i = 1;
          long j = 2;
          double d = 0.5;
          char c = 'x';
          boolean z = true;
          byte b = 3;
          short s = 4;
          float f = 1.5f;
          return x -> "" + i + j + d + c + z + b + s + f;
        });
    travels(
        "a captured null",
        () -> {
          String none = null;
          return x -> none == null;
        });
    travels(
        "a captured literal is still that literal",
        () -> {
          String text = "literal";
          return x -> text == "literal";
        });
    travels(
        "a captured copy of a literal is not",
        () -> {
          String text = new String("literal");
          return x -> text == "literal";
        });
    travels(
        "half a surrogate pair and a long text",
        () -> {
          String text = "\ud800" + "é€".repeat(70_000);
          return x -> text.hashCode();
        });
    travels(
        "one box captured twice",
        () -> {
          Object a = 100_000;
          Object b = a;
          Object c = 100_000;
          return x -> List.of(a == b, a == c);
        });
    travels(
        "a field of this",
        () -> {
          factor = 7;
          return x -> factor;
        });
    travels("a method of this", () -> this::tripled);
    travels("a static method reference", () -> String::valueOf);
    travels(
        "a constructor reference",
        () -> {
          Function<Double, Circle> make = Circle::new;
          return x -> make.apply(2.0);
        });
    travels(
        "an array constructor reference",
        () -> {
          IntFunction<int[]> make = int[]::new;
          return x -> make.apply(3).length;
        });
    travels("a reference on one subclass", () -> new Cheap()::score);
    travels("the same reference on its sibling", () -> new Dear()::score);
    travels(
        "a reference to a method of the JDK on an object",
        () -> {
          Supplier<String> text = new Version(2)::toString;
          return x -> text.get();
        });
    travels(
        "a reference bound to a collection",
        () -> {
          Predicate<String> known = new HashSet<>(List.of("a"))::contains;
          return x -> List.of(known.test("a"), known.test("b"));
        });
    travels(
        "plain lambdas that are alike",
        () -> {
          IntSupplier one = () -> 1;
          IntSupplier two = () -> 2;
          return x -> one.getAsInt() * 10 + two.getAsInt();
        });
    travels(
        "references to one method with other types",
        () -> {
          Function<Integer, String> a = String::valueOf;
          Function<LocalDate, String> b = String::valueOf;
          Function<Object, String> c = String::valueOf;
          return x -> a.apply(1) + b.apply(LocalDate.EPOCH) + c.apply(x);
        });
    travels(
        "a reference that widens its argument",
        () -> {
          Function<Integer, Double> root = Math::sqrt;
          return x -> root.apply(4);
        });
    travels(
        "a reference to a varargs method",
        () -> {
          BiFunction<String, String, String> both = LanguageIdioms::join;
          Function<String[], String> all = LanguageIdioms::join;
          return x -> both.apply("a", "b") + all.apply(new String[] {"c"});
        });
    travels(
        "composed functions",
        () -> {
          Function<Integer, Integer> f =
              ((Function<Integer, Integer>) a -> a + 1)
                  .andThen(a -> a * 2)
                  .compose((Integer a) -> a - 3)
                  .andThen(Function.identity());
          return x -> f.apply(10);
        });
    travels(
        "composed predicates",
        () -> {
          Predicate<String> p =
              Predicate.not(String::isEmpty).and(s -> s.length() < 3).or(Predicate.isEqual("long"));
          return x -> Stream.of("", "a", "abc", "long").filter(p).toList();
        });
    travels(
        "a chain of comparators",
        () -> {
          Comparator<String> order =
              Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder());
          Comparator<String> safe = Comparator.nullsFirst(order.reversed());
          return x -> Stream.of("b", null, "aa", "a").sorted(safe).toList();
        });
    travels(
        "a captured collector",
        () -> {
          Collector<CharSequence, ?, String> joiner = Collectors.joining("-");
          return x -> Stream.of("a", "b").collect(joiner);
        });
    travels(
        "a curried lambda",
        () -> {
          Function<Integer, IntUnaryOperator> add = a -> b -> a + b;
          IntUnaryOperator addTwo = add.apply(2);
          return x -> addTwo.applyAsInt(3) + add.apply(1).applyAsInt(1);
        });
    travels(
        "a lambda held by what it captures",
        () -> {
          Holder holder = new Holder();
          holder.function = x -> holder.offset + (holder.function == null ? 0 : 1);
          return holder.function;
        });
    travels(
        "a lambda that calls itself through an array",
        () -> {
          IntUnaryOperator[] self = new IntUnaryOperator[1];
          self[0] = n -> n < 2 ? 1 : n * self[0].applyAsInt(n - 1);
          return x -> self[0].applyAsInt(5);
        });
    travels(
        "a lambda with a marker interface",
        () -> {
          Runnable marked = (Runnable & Marker) () -> {};
          return x -> marked instanceof Marker;
        });
    travels(
        "a lambda with a bridge",
        () -> {
          Both both = () -> "both";
          return x -> ((Source<String>) both).get() + ((TextSource) both).get();
        });
    travels(
        "a lambda of an interface with default methods",
        () -> {
          Shape shape = Shape.unit();
          return x -> shape.describe();
        });
    travels(
        "a parallel stream",
        () -> {
          int[] weights = {1, 2, 3};
          return x -> IntStream.range(0, 3000).parallel().map(i -> weights[i % 3]).sum();
        });
    travels(
        "a thread of the function's own",
        () -> {
          StringBuilder log = new StringBuilder("a");
          return x -> {
            Thread thread = new Thread(() -> log.append(Color.RED));
            thread.start();
            thread.join();
            return log;
          };
        });
  }

  private void classes() {
    travels("a function that is a class", Scorer::new);
    travels(
        "an anonymous function",
        () -> {
          int offset = factor;
          return new Scalar.Of1<>() {
            @Override
            public Object apply(Object x) {
              return offset + factor;
            }
          };
        });
    travels(
        "a local class",
        () -> {
          int offset = factor;
          class Local {
            int get() {
              return offset;
            }
          }
          Local local = new Local();
          return x -> local.get() + new Local().get();
        });
    travels(
        "an inner class",
        () -> {
          Inner inner = new Inner();
          return x -> inner.twice();
        });
    travels(
        "an anonymous comparator",
        () -> {
          Comparator<Integer> down =
              new Comparator<>() {
                @Override
                public int compare(Integer a, Integer b) {
                  return (b - a) * factor;
                }
              };
          return x -> Stream.of(1, 3, 2).sorted(down).toList();
        });
    travels(
        "the field of a parent that is not serializable",
        () -> {
          Cheap cheap = new Cheap();
          cheap.scale = 3;
          return x -> cheap.scale;
        });
    travels(
        "a field that hides its parent's",
        () -> {
          Shadow shadow = new Shadow();
          ((Base) shadow).scale = 2;
          return x -> shadow.scale + " " + ((Base) shadow).scale;
        });
    travels(
        "dispatch over a list",
        () -> {
          List<Base> all = List.of(new Base(), new Cheap(), new Dear());
          return x -> all.stream().map(Base::name).toList();
        });
    travels(
        "a generic template method",
        () -> {
          Template<String> template =
              new Template<>() {
                @Override
                String seed() {
                  return "s";
                }
              };
          return x -> template.run();
        });
    travels(
        "every primitive field, bit for bit",
        () -> {
          Primitives p = new Primitives();
          return x ->
              List.of(p.z, p.b, (int) p.c, p.s, p.i, p.j, p.f, Double.doubleToRawLongBits(p.d));
        });
    travels(
        "every primitive array",
        () -> {
          Object[] arrays = {
            new boolean[] {true},
            new byte[] {-1},
            new char[] {'é'},
            new short[] {-2},
            new Random(1).ints(20_000).toArray(),
            new long[] {4},
            new float[] {-0f},
            new double[] {Double.NaN},
            new int[0]
          };
          return x -> Arrays.deepHashCode(arrays);
        });
    travels(
        "rows that are one array",
        () -> {
          double[] row = {1};
          double[][] matrix = {row, row};
          return x -> {
            matrix[0][0] = 5;
            return matrix[1][0];
          };
        });
    travels(
        "an array that holds itself",
        () -> {
          Object[] self = new Object[1];
          self[0] = self;
          return x -> self[0] == self;
        });
    travels(
        "a chain of a hundred thousand objects",
        () -> {
          Link chain = null;
          for (int i = 0; i < 100_000; i++) chain = new Link(chain, i);
          Link first = chain;
          return x -> {
            long sum = 0;
            for (Link at = first; at != null; at = at.next) sum += at.value;
            return sum;
          };
        });
    travels(
        "a ring",
        () -> {
          Link a = new Link(null, 1);
          a.next = new Link(a, 2);
          return x -> a.next.next == a;
        });
    travels(
        "a constructor that counts",
        () -> {
          Counted one = new Counted();
          return x -> one.id + " " + Counted.made + " " + new Counted().id;
        });
    travels(
        "a comparable that the JDK sorts",
        () -> x -> Stream.of(new Version(1), new Version(2)).sorted().toList());
    travels(
        "an iterable's inherited forEach",
        () -> {
          Countdown countdown = new Countdown();
          return x -> {
            List<Integer> seen = new ArrayList<>();
            countdown.forEach(seen::add);
            return seen;
          };
        });
    travels(
        "toString in a concatenation",
        () -> {
          Version version = new Version(5);
          return x -> "it is " + version;
        });
    travels(
        "toString after a null check",
        () -> {
          Version version = new Version(6);
          return x -> String.valueOf(Objects.requireNonNull(version));
        });
    travels(
        "toString of one of two types",
        () -> {
          Version version = new Version(7);
          return x -> String.valueOf(x.equals(1L) ? version : Planet.MARS);
        });
    travels(
        "clone",
        () -> {
          Copyable original = new Copyable();
          return x -> original.copy().a;
        });
    travels(
        "an exception of the user's",
        () ->
            x -> {
              try {
                throw new Oops(3);
              } catch (Oops e) {
                return e.getMessage() + e.code;
              }
            });
    travels(
        "a captured exception",
        () -> {
          Exception failure = new IOException("outer", new Oops(4));
          return x -> failure + " " + failure.getCause() + failure.getStackTrace().length;
        });
    travels(
        "try with resources",
        () -> {
          Resource resource = new Resource();
          return x -> {
            try (resource) {
              resource.log.add("used");
            }
            return resource.log;
          };
        });
    travels(
        "fields that are never read",
        () -> {
          Mixed mixed = new Mixed();
          return x -> mixed.wanted;
        });
    travels(
        "a fluent builder",
        () -> {
          Builder builder = new Builder().add("a");
          return x -> builder.add("b").text;
        });
    travels(
        "the private members of a nestmate", () -> x -> Secretive.twice(new Secretive().hidden));
    travels(
        "a lock object",
        () -> {
          Object lock = new Object();
          Object same = lock;
          return x -> {
            synchronized (lock) {
              return Thread.holdsLock(same);
            }
          };
        });
    travels(
        "assert",
        () ->
            x -> {
              try {
                assert x == null : "on";
                return "off";
              } catch (AssertionError e) {
                return e.getMessage();
              }
            });
    travels(
        "a switch on text",
        () -> {
          String word = "b";
          return x ->
              switch (word) {
                case "a" -> 1;
                case "b" -> 2;
                default -> 3;
              };
        });
    travels(
        "the names of nested classes",
        () ->
            x ->
                List.of(
                    Circle.class.getSimpleName(),
                    new Object() {}.getClass().isAnonymousClass(),
                    new Cheap().getClass().getName()));
    travels(
        "a handler for one of Kindling's exceptions",
        () ->
            x -> {
              try {
                return Frame.row("a", 1).rowCount();
              } catch (dev.kindling.KindlingException e) {
                return -1;
              }
            });
    isRefused(
        "a thread that is used",
        "this (LanguageIdioms) -> unused (Thread)",
        () -> x -> unused.getName());
  }

  private void recordsAndEnums() {
    travels(
        "a record",
        () -> {
          Circle circle = new Circle(2);
          return x -> circle + circle.describe() + circle.equals(new Circle(2));
        });
    travels(
        "a record whose constructor converts",
        () -> {
          Cents cents = new Cents(5);
          return x -> cents.value();
        });
    travels(
        "records in a cycle",
        () -> {
          Tree parent = new Tree("parent", new ArrayList<>());
          parent.links().add(new Tree("child", List.of(parent)));
          return x -> parent.links().get(0).links().get(0) == parent;
        });
    travels(
        "generic records",
        () -> {
          Pair<String, Pair<Color, Version>> pair =
              new Pair<>("a", new Pair<>(Color.RED, new Version(1)));
          return x -> pair;
        });
    travels(
        "a record of an array and an optional",
        () -> {
          Span span = new Span(new int[] {1, 2}, Optional.of("l"));
          return x -> span.ends()[1] + span.label().get();
        });
    travels(
        "a sealed tree",
        () -> {
          Term term = new Sum(new Number1(1), new Sum(new Number1(2), new Number1(3)));
          return x -> evaluate(term);
        });
    travels(
        "a local record",
        () -> {
          record Point(int a, int b) {}
          Point point = new Point(1, 2);
          return x -> point;
        });
    travels(
        "records to a frame and back",
        () -> x -> Frame.fromRecords(Circle.class, List.of(new Circle(1))).toRecords(Circle.class));
    travels(
        "a record as the value of a cell",
        () -> {
          Cents cents = new Cents(1);
          return x -> Frame.row("c", cents).rows();
        });
    travels(
        "a captured frame",
        () -> {
          Frame frame = Frame.row("a", 1, "b", List.of("x"));
          Row row = frame.rows().get(0);
          return x -> frame.rows() + " " + row + frame.schema();
        });
    travels(
        "a switch on an enum",
        () -> {
          Color color = Color.GREEN;
          return x ->
              switch (color) {
                case RED -> 1;
                case GREEN -> 2;
                case BLUE -> 3;
              };
        });
    travels(
        "values and valueOf",
        () ->
            x ->
                List.of(Color.values())
                    + " "
                    + (Color.valueOf("BLUE") == Color.BLUE)
                    + Color.BLUE.compareTo(Color.RED));
    travels(
        "a switch on an enum of the JDK",
        () -> {
          DayOfWeek day = DayOfWeek.SUNDAY;
          return x ->
              switch (day) {
                case SATURDAY, SUNDAY -> "rest";
                default -> "work";
              };
        });
    travels(
        "an enum singleton's map",
        () -> {
          Rates.INSTANCE.map.put("EUR", 1.1);
          return x -> Rates.INSTANCE.map.getOrDefault("EUR", 1.0);
        });
    travels(
        "the field of a constant's body",
        () -> {
          Op.TIMES.set(10);
          return x -> Op.TIMES.apply(6);
        });
    travels(
        "enum constants with lambdas",
        () -> x -> Arrays.stream(Arithmetic.values()).map(a -> a.op.applyAsInt(5, 3)).toList());
    travels(
        "an enum's lookup table",
        () -> x -> Planet.BY_CODE.get("m") + " " + (Planet.BY_CODE.get("e") == Planet.EARTH));
    travels("enum constants that hold each other", () -> x -> Light.ON.next.next.next);
  }
}
