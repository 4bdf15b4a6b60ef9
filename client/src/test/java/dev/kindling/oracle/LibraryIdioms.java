package dev.kindling.oracle;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableRangeMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.reflect.TypeToken;
import dev.kindling.ArrowIpc;
import dev.kindling.Csv;
import dev.kindling.frame.Frame;
import dev.kindling.udf.Scalar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Jackson, Gson, Guava and Kindling's own codecs. */
@SuppressWarnings("all")
final class LibraryIdioms extends Idioms {
  public static class Point {
    private int xCoord = 1;

    public int getxCoord() {
      return xCoord;
    }

    public void setxCoord(int value) {
      xCoord = value;
    }
  }

  @JsonDeserialize(builder = Order.Builder.class)
  public static class Order {
    int quantity;

    public static class Builder {
      private final Order order = new Order();

      public Builder withQuantity(int q) {
        order.quantity = q;
        return this;
      }

      public Order build() {
        return order;
      }
    }
  }

  public record Item(int count, LocalDate soldOn) {}

  public record Plain(int n) {}

  public static class Priced {
    static double rate = 1;

    public double getPrice() {
      return 10 * rate;
    }
  }

  public enum Grade {
    GOOD;
    static final Map<String, Grade> BY_MARK = Map.of("+", GOOD);

    @JsonCreator
    static Grade parse(String mark) {
      return BY_MARK.get(mark);
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(value = Dog.class, name = "dog"))
  public interface Pet {
    String sound();
  }

  public static class Dog implements Pet {
    @JsonProperty private String bark;

    public String sound() {
      return bark;
    }
  }

  static class Private {
    private String name = "n";
    private List<Point> points = new ArrayList<>();
  }

  enum Size {
    S,
    M
  }

  static class Mappers {
    static final ObjectMapper TIMED =
        new ObjectMapper()
            .registerModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    static final ObjectMapper USED =
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    static final Gson GSON = new GsonBuilder().serializeNulls().create();
  }

  @Override
  protected void list() {
    travels(
        "the view of a multimap",
        () -> {
          Multimap<String, Integer> many = com.google.common.collect.ArrayListMultimap.create();
          many.put("a", 1);
          Collection<Integer> view = many.get("a");
          return x -> many.put("a", 2) + " " + view;
        });
    travels(
        "a large multiset in its order",
        () -> {
          Collection<String> words = com.google.common.collect.HashMultiset.create(1000);
          IntStream.range(0, 6).forEach(i -> words.add("w" + i * 17));
          return x -> words;
        });
    travels(
        "a tree of Gson's",
        () -> {
          com.google.gson.JsonObject tree =
              com.google.gson.JsonParser.parseString("{\"a\":1}").getAsJsonObject();
          return x -> tree.get("a");
        });
    travels(
        "a cache that keeps statistics",
        () -> {
          Cache<String, Integer> cache = CacheBuilder.newBuilder().recordStats().build();
          cache.getIfPresent("a");
          return x -> cache.stats().missCount();
        });
    travels(
        "Jackson writes getxCoord", () -> x -> new ObjectMapper().writeValueAsString(new Point()));
    travels(
        "Jackson reads setxCoord",
        () -> x -> new ObjectMapper().readValue("{\"xCoord\":5}", Point.class).xCoord);
    travels(
        "Jackson uses a builder",
        () -> x -> new ObjectMapper().readValue("{\"quantity\":5}", Order.class).quantity);
    travels(
        "Jackson calls a getter that reads a static",
        () -> {
          Priced.rate = 2;
          List<Priced> all = List.of(new Priced());
          return x -> new ObjectMapper().writeValueAsString(all);
        });
    travels(
        "Jackson calls an enum's creator",
        () -> x -> new ObjectMapper().readValue("\"+\"", Grade.class));
    travels(
        "Jackson finds a subtype",
        () ->
            x ->
                new ObjectMapper()
                    .readValue("{\"kind\":\"dog\",\"bark\":\"woof\"}", Pet.class)
                    .sound());
    travels(
        "Jackson reads a type reference",
        () ->
            x -> new ObjectMapper().readValue("[{\"n\":1}]", new TypeReference<List<Plain>>() {}));
    travels(
        "a static mapper with modules",
        () ->
            x ->
                Mappers.TIMED.writeValueAsString(
                    Mappers.TIMED.readValue(
                        "{\"count\":1,\"sold_on\":\"2020-01-02\"}", Item.class)));
    travels(
        "a mapper with modules that has been used",
        () -> {
          Mappers.TIMED.writeValueAsString(
              Mappers.TIMED.readValue("{\"count\":1,\"sold_on\":\"2020-01-02\"}", Item.class));
          return x ->
              Mappers.TIMED.writeValueAsString(
                  Mappers.TIMED.readValue("{\"count\":2,\"sold_on\":\"2021-01-02\"}", Item.class));
        });
    travels(
        "a mapper that has read records, beans and builders",
        () -> {
          Scalar.Of1<Object> read =
              x ->
                  Mappers.USED.readValue("{\"n\":1,\"other\":2}", Plain.class)
                      + Mappers.USED.writeValueAsString(
                          Mappers.USED.readValue("{\"xCoord\":5}", Point.class))
                      + Mappers.USED.readValue("{\"quantity\":5}", Order.class).quantity
                      + Mappers.USED.readValue("[\"+\"]", new TypeReference<Set<Grade>>() {})
                      + Mappers.USED
                          .readValue("{\"kind\":\"dog\",\"bark\":\"w\"}", Pet.class)
                          .sound();
          read.apply(1L);
          return read;
        });
    travels(
        "a mapper with a serializer of the user's",
        () -> {
          ObjectMapper mapper =
              new ObjectMapper()
                  .registerModule(
                      new SimpleModule()
                          .addSerializer(
                              Point.class,
                              new JsonSerializer<>() {
                                @Override
                                public void serialize(
                                    Point point, JsonGenerator out, SerializerProvider provider)
                                    throws IOException {
                                  out.writeString("point");
                                }
                              }));
          return x -> mapper.writeValueAsString(new Point());
        });
    travels(
        "a mapper that found its modules",
        () -> {
          ObjectMapper mapper = new ObjectMapper().findAndRegisterModules();
          return x -> mapper.writeValueAsString(Duration.ofSeconds(1));
        });
    travels(
        "a reader and a tree",
        () -> {
          ObjectReader reader = new ObjectMapper().readerFor(Plain.class);
          JsonNode tree = new ObjectMapper().readTree("{\"n\":3}");
          return x -> reader.readValue(tree);
        });
    travels(
        "Gson reads private fields",
        () -> {
          Private value = new Private();
          value.points.add(new Point());
          return x -> new Gson().toJson(value);
        });
    travels(
        "a static Gson that has been used",
        () -> {
          Scalar.Of1<Object> both =
              x ->
                  Mappers.GSON.toJson(
                      Mappers.GSON.fromJson(
                          "[{\"name\":null,\"points\":[{}]}]", new TypeToken<List<Private>>() {}));
          both.apply(1L);
          return both;
        });
    travels(
        "a Guava cache keeps its entries",
        () -> {
          Cache<String, Integer> cache = CacheBuilder.newBuilder().maximumSize(10).build();
          cache.put("a", 1);
          return x -> cache.getIfPresent("a");
        });
    travels(
        "a loading cache",
        () -> {
          LoadingCache<String, Integer> cache =
              CacheBuilder.newBuilder().build(CacheLoader.from(String::length));
          cache.put("a", 9);
          return x -> cache.get("a") + cache.get("bb");
        });
    travels(
        "Guava's immutable collections with enum keys",
        () -> {
          Map<Object, Integer> map = ImmutableMap.of(Size.S, 1, new Plain(1), 2);
          Set<Object> set = ImmutableSet.of(Size.M, "a", "b");
          List<Size> list = ImmutableList.of(Size.S, Size.M);
          return x -> map.get(Size.S) + " " + set.contains(Size.M) + list;
        });
    travels(
        "a multimap and a bimap",
        () -> {
          SetMultimap<Size, Integer> many = LinkedHashMultimap.create();
          many.put(Size.M, 1);
          HashBiMap<Size, String> both = HashBiMap.create(Map.of(Size.S, "s"));
          return x -> many.get(Size.M) + " " + both.inverse().get("s") + both.get(Size.S);
        });
    travels(
        "a range map",
        () -> {
          ImmutableRangeMap<Integer, String> bands =
              ImmutableRangeMap.<Integer, String>builder()
                  .put(Range.lessThan(5), "low")
                  .put(Range.atLeast(5), "high")
                  .build();
          return x -> bands.get(4) + bands.get(9);
        });
    travels(
        "a splitter and a joiner",
        () -> {
          Splitter splitter = Splitter.on(',').trimResults().omitEmptyStrings();
          Joiner joiner = Joiner.on("|").skipNulls();
          return x -> joiner.join(splitter.split("a, ,b"));
        });
    travels(
        "a memoized supplier",
        () -> {
          Supplier<Double> once = Suppliers.memoize(Math::random);
          once.get();
          return x -> once.get();
        });
    travels(
        "a Bloom filter",
        () -> {
          BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), 100);
          filter.put(5);
          return x -> filter.mightContain(5) + " " + filter.mightContain(6);
        });
    travels(
        "Csv inside a function",
        () ->
            x -> {
              Path file =
                  Files.writeString(Files.createTempFile("kindling", ".csv"), "a;b\n1,5;x\n");
              try {
                return Csv.options().types("b string").load(file).rows();
              } finally {
                Files.delete(file);
              }
            });
    travels(
        "ArrowIpc inside a function",
        () ->
            x -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              ArrowIpc.write(Frame.row("a", List.of(1), "b", "x"), bytes);
              return ArrowIpc.read(new ByteArrayInputStream(bytes.toByteArray())).rows();
            });
    isRefused(
        "a Guava cache with enum keys",
        "cache (LocalManualCache) -> localCache (LocalCache)",
        () -> {
          Cache<Size, Integer> cache = CacheBuilder.newBuilder().build();
          cache.put(Size.M, 1);
          return x -> cache.getIfPresent(Size.M);
        });
  }
}
