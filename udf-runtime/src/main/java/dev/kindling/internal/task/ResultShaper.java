package dev.kindling.internal.task;

import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fits what a function returned to the declared columns, and adds the group's keys. */
public final class ResultShaper implements Finisher {
  private final Schema declared;
  private Schema planned = Schema.of();

  /** For each declared column its position in the result or, counted down from -1, in the key. */
  private int[] sources = {};

  ResultShaper(Schema declared) {
    this.declared = declared;
  }

  /** The columns that would take a result as it is: the keys first. */
  public static Schema columnsFor(Schema result, Schema keys) {
    return Schema.of(
        Stream.concat(
                keys.fields().stream()
                    .map(key -> result.has(key.name()) ? result.field(key.name()) : key),
                result.fields().stream().filter(field -> !keys.has(field.name())))
            .toList());
  }

  /**
   * The declared columns that a key of another name may fill, each with that key: those that stand
   * where the key stands among the keys.
   */
  public static Map<String, String> renamedKeys(Schema declared, List<String> keys) {
    Map<String, String> renamed = new LinkedHashMap<>();
    for (int i = 0; i < Math.min(keys.size(), declared.size()); i++) {
      if (!declared.has(keys.get(i)) && !keys.contains(declared.field(i).name())) {
        renamed.put(declared.field(i).name(), keys.get(i));
      }
    }
    return renamed;
  }

  @Override
  public Iterator<StructVector> finish(Lookahead<StructVector> results, PartInput part) {
    Lookahead<StructVector> batches = Finisher.inBatches(results);
    return Lookahead.of(() -> batches.hasNext() ? shape(batches.next(), part.key()) : null);
  }

  /** One row that has the keys in their columns, and nulls in the others. */
  record KeyRow(StructVector row, boolean hasAllKeys) {}

  /** A key stays null if it does not fit its column, which the function then fills by itself. */
  KeyRow keyAlone(StructVector key) {
    Schema keys = key.schema();
    Map<String, String> renamed = renamedKeys(declared, keys.names());
    Vector[] columns = new Vector[declared.size()];
    boolean hasAllKeys = true;
    for (int i = 0; i < columns.length; i++) {
      Field field = declared.field(i);
      String name = renamed.getOrDefault(field.name(), field.name());
      VectorBuilder missing = VectorBuilder.of(field.type(), 1);
      missing.addNull();
      columns[i] = missing.build();
      if (keys.has(name)) {
        try {
          columns[i] = VectorBuilder.convert(key.child(keys.indexOf(name)), field.type());
        } catch (ConversionException e) {
          hasAllKeys = false;
        }
      }
    }
    return new KeyRow(StructVector.of(declared, 1, columns), hasAllKeys);
  }

  private StructVector shape(StructVector result, StructVector key) {
    if (sources.length == 0 || !result.schema().equals(planned)) {
      sources = match(result.schema(), key.schema());
      planned = result.schema();
    }
    Vector[] columns = new Vector[sources.length];
    for (int i = 0; i < columns.length; i++) {
      boolean fromKey = sources[i] < 0;
      Vector source = fromKey ? key.child(-1 - sources[i]) : result.child(sources[i]);
      columns[i] = convert(source, declared.field(i));
      if (fromKey && result.size() > 1) {
        columns[i] = columns[i].take(new int[result.size()]);
      }
    }
    return StructVector.of(declared, result.size(), columns);
  }

  static Vector convert(Vector values, Field declared) {
    try {
      return VectorBuilder.convert(values, declared.type());
    } catch (ConversionException e) {
      throw new Refusal(
          "a result would change on its way into " + e.inColumn(declared.name()).getMessage(),
          "Declare \""
              + new Field(declared.name(), values.type())
              + "\", or convert the value in the function.");
    }
  }

  private int[] match(Schema result, Schema keys) {
    List<String> extra = result.names().stream().filter(name -> !declared.has(name)).toList();
    List<String> homeless = new ArrayList<>(keys.names());
    homeless.removeIf(name -> result.has(name) || declared.has(name));
    Map<String, String> renamed = renamedKeys(declared, keys.names());
    List<String> missing = new ArrayList<>();
    int[] found = new int[declared.size()];
    for (int i = 0; i < found.length; i++) {
      String name = declared.field(i).name();
      if (result.has(name)) {
        found[i] = result.indexOf(name);
      } else if (keys.has(name)) {
        found[i] = -1 - keys.indexOf(name);
      } else if (extra.isEmpty() && renamed.containsKey(name)) {
        found[i] = -1 - i;
        homeless.remove(renamed.get(name));
      } else {
        missing.add(name);
      }
    }
    if (!extra.isEmpty() || !missing.isEmpty()) {
      throw mismatch(declared, result, missing, extra, columnsFor(result, keys));
    }
    if (!homeless.isEmpty()) {
      throw noPlaceFor(Schema.of(homeless.stream().map(keys::field).toList()), declared);
    }
    return found;
  }

  static Refusal mismatch(
      Schema declared, Schema result, List<String> missing, List<String> extra, Schema fitting) {
    return new Refusal(
        "the function's columns are not those that `columns` declares",
        "declared: "
            + Names.list(declared.names())
            + "\nreturned: "
            + Names.list(result.names())
            + "\nmissing: "
            + Names.list(missing)
            + "\nextra: "
            + Names.list(extra)
            + (fitting.size() == 0
                ? "\nReturn the declared columns."
                : "\nRename them, or declare \"" + fitting + "\"."));
  }

  /** The error for keys that no declared column takes. */
  public static Refusal noPlaceFor(Schema keys, Schema declared) {
    return Refusal.ofQuery(
        "`columns` has no place for the key " + Names.list(keys.names()),
        "Grouped results carry their keys. Declare \"" + keys + ", " + declared + "\".");
  }
}
