package dev.kindling.internal.polyglot;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.task.ResultShaper;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a worker's columns the declared names and types, as far as the language is the reason that
 * they differ. The engine then checks them as it checks a Java function's. Not thread-safe.
 */
final class ResultFitter {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");

  private final Language language;
  private final @Nullable Schema declared;
  private final List<String> keys;
  private List<String> lastReturned = List.of();
  private List<String> lastMatched = List.of();
  private boolean lastNamed;
  private @Nullable List<String> wishes;

  ResultFitter(Language language, @Nullable Schema declared, List<String> keys) {
    this.language = language;
    this.declared = declared;
    this.keys = keys;
  }

  /** The name with one underscore for each run of punctuation, and none at its ends. */
  static String simpleName(String name) {
    return PUNCTUATION.matcher(name).replaceAll("_").replaceAll("^_|_$", "");
  }

  /** Each name, or the wanted one that differs only in punctuation if no other competes for it. */
  static List<String> matchNames(List<String> names, List<String> wanted) {
    List<String> strays = names.stream().filter(name -> !wanted.contains(name)).toList();
    List<String> open = wanted.stream().filter(name -> !names.contains(name)).toList();
    return names.stream()
        .map(
            name ->
                strays.contains(name)
                        && alike(strays, name).size() == 1
                        && alike(open, name).size() == 1
                    ? alike(open, name).get(0)
                    : name)
        .toList();
  }

  private static List<String> alike(List<String> names, String name) {
    return names.stream().filter(other -> simpleName(other).equals(simpleName(name))).toList();
  }

  /** The declared columns that no key fills. */
  private List<String> unkeyed(Schema columns) {
    Set<String> renamed = ResultShaper.renamedKeys(columns, keys).keySet();
    return columns.names().stream()
        .filter(name -> !keys.contains(name) && !renamed.contains(name))
        .toList();
  }

  private List<String> match(List<String> returned, boolean named, Schema columns) {
    if (!returned.equals(lastReturned) || named != lastNamed) {
      lastReturned = returned;
      lastNamed = named;
      lastMatched = matchNames(returned, columns.names());
      // Columns that the function did not name, such as a bare vector, go by position.
      if (!named && !columns.names().containsAll(lastMatched)) {
        lastMatched =
            Stream.of(unkeyed(columns), columns.names())
                .filter(names -> names.size() == returned.size())
                .findFirst()
                .orElse(lastMatched);
      }
    }
    return lastMatched;
  }

  /** Reads a result, for a part whose input was these tables. */
  StructVector read(Codec codec, InputStream in, boolean named, List<StructVector> inputs)
      throws IOException {
    StructVector result = codec.read(in, (names, name) -> wanted(names, name, named, inputs));
    Schema returned = result.schema();
    List<String> names =
        declared == null ? returned.names() : match(returned.names(), named, declared);
    if (Set.copyOf(names).size() < names.size()) {
      throw new Refusal(
          "the result has several columns of one name: " + Names.list(names),
          "Give them different names.");
    }
    Vector[] columns = new Vector[names.size()];
    for (int i = 0; i < columns.length; i++) {
      String name = names.get(i);
      try {
        columns[i] = result.child(i);
        if (declared == null) {
          columns[i] = restored(codec, columns[i], inputColumn(inputs, name));
        } else if (declared.has(name)) {
          DataType type = declared.field(name).type();
          columns[i] = Retyping.toward(columns[i], type, language);
          // Text that does not fit is quoted in the error, which must pass through the mask here.
          if (Types.contains(columns[i].type(), Simple.STRING::equals)) {
            columns[i] = VectorBuilder.convert(columns[i], type);
          }
        }
      } catch (ConversionException e) {
        throw e.inColumn(name);
      }
    }
    return Retyping.struct(result, names, columns);
  }

  private @Nullable DataType wanted(
      List<String> returned, String name, boolean named, List<StructVector> inputs) {
    if (declared == null) {
      Vector input = inputColumn(inputs, name);
      return input == null ? null : input.type();
    }
    String matched = match(returned, named, declared).get(returned.indexOf(name));
    return declared.has(matched) ? declared.field(matched).type() : null;
  }

  private static @Nullable Vector inputColumn(List<StructVector> inputs, String name) {
    for (StructVector input : inputs) {
      int position = input.schema().names().indexOf(name);
      if (position >= 0) {
        return input.child(position);
      }
    }
    return null;
  }

  /**
   * With nothing declared, a column gets its namesake's type back if it holds only that column's
   * values. Whole numbers that the function computed stay doubles: the next group's may not be
   * whole.
   */
  private Vector restored(Codec codec, Vector column, @Nullable Vector input) {
    if (input == null
        || input.type().equals(column.type())
        || !(column.type() == Simple.NULL || codec.mayReturnAs(input.type(), column.type()))) {
      return column;
    }
    try {
      Vector converted =
          VectorBuilder.convert(Retyping.toward(column, input.type(), language), input.type());
      Vector sent = input.flat();
      long[] known = IntStream.range(0, sent.size()).mapToLong(sent::keyHash).sorted().toArray();
      boolean copied =
          IntStream.range(0, converted.size())
              .allMatch(
                  row ->
                      converted.isNull(row)
                          || Arrays.binarySearch(known, converted.keyHash(row)) >= 0);
      // Text is parsed only where a declared type asks for it.
      return copied && !(column.type() == Simple.STRING && input.type().isNumeric())
          ? converted
          : column;
    } catch (ConversionException changedByTheFunction) {
      return column;
    }
  }

  /**
   * The last words of a request: the shapes of the nested columns as JSON, then the declared names.
   */
  List<String> wishes(List<StructVector> inputs) {
    if (wishes == null || declared == null) {
      wishes = describe(inputs);
    }
    return wishes;
  }

  private List<String> describe(List<StructVector> inputs) {
    Map<String, @Nullable Object> shapes = new LinkedHashMap<>();
    for (Schema schema :
        declared == null ? inputs.stream().map(StructVector::schema).toList() : List.of(declared)) {
      schema
          .fields()
          .forEach(field -> shapes.putIfAbsent(simpleName(field.name()), shape(field.type())));
    }
    if (declared != null && unkeyed(declared).size() == 1) {
      shapes.put("", shape(declared.field(unkeyed(declared).get(0)).type()));
    }
    shapes.values().removeIf(Objects::isNull);
    Stream<String> names =
        declared == null ? Stream.of() : declared.names().stream().map(ResultFitter::simpleName);
    return Stream.concat(Stream.of(Json.write(shapes)), names).toList();
  }

  private static @Nullable Object shape(DataType type) {
    if (type instanceof DataType.Struct struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      struct.schema().fields().forEach(field -> fields.put(field.name(), shape(field.type())));
      return Map.of("struct", fields);
    }
    if (type instanceof DataType.MapOf map) {
      return Collections.singletonMap("map", shape(map.value()));
    }
    return type instanceof DataType.ArrayOf array
        ? Collections.singletonMap("array", shape(array.element()))
        : null;
  }
}
