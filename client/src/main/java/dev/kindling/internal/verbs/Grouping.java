package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Packer;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The plan that brings each group's rows together for a function, and how they then arrive. */
record Grouping(Plan plan, Source source) {
  /** Only a function that takes whole frames may have them packed. */
  static Grouping of(Rel rel, String name, boolean mayPack) {
    Schema schema = rel.schema();
    List<Integer> keys = rel.groups().stream().map(schema::indexOf).toList();
    if (keys.isEmpty()) {
      return new Grouping(rel.output(), new Source(schema, schema.size(), keys, keys, false));
    }
    if (rel.groups().stream()
        .anyMatch(key -> rel.isCollated(key) || hasMap(schema.field(key).type()))) {
      return byRepresentative(rel, keys);
    }
    if (!mayPack || !rel.order().isEmpty()) {
      return new Grouping(
          sortedBy(rel, rel.groups()), new Source(schema, schema.size(), keys, keys, false));
    }
    Source source = new Source(schema, schema.size(), keys, keys, true);
    List<Node> bucket = List.of(Node.column(Packer.BLOCKS.field(0).name()));
    Plan blocks = rel.plan().then(new Op.Run("apply", new Job.Pack(name + ".pack", source)));
    return new Grouping(
        blocks.then(new Op.Repartition(null, bucket)).then(new Op.Sort(bucket, false)), source);
  }

  private static Plan sortedBy(Rel rel, List<String> cuts) {
    List<Node> keys = Node.columns(cuts);
    Plan sorted =
        rel.plan()
            .then(new Op.Repartition(null, keys))
            .then(
                new Op.Sort(
                    Stream.concat(keys.stream(), rel.orderNodes().stream()).toList(), false));
    return rel.order().isEmpty() ? sorted : sorted.then(new Op.Project(Node.columns(rel.names())));
  }

  /**
   * Maps and collated strings can be equal with different bytes. So Spark itself picks one key to
   * stand for each group, and groups are cut by that.
   */
  private static Grouping byRepresentative(Rel rel, List<Integer> keys) {
    Schema schema = rel.schema();
    Schema keySchema = Schema.of(keys.stream().map(schema::field).toList());
    DataType type = withoutMaps(new DataType.Struct(keySchema));
    Node key = withoutMaps(Node.struct(Rel.identity(rel.groups())), new DataType.Struct(keySchema));
    String cut = rel.hiddenName(0);
    Map<String, Node> columns = Rel.identity(rel.names());
    columns.put(cut, new Node(new Term.Window(1, null), Node.call("min", key.cast(type)), key));
    Schema all =
        Schema.of(
            Stream.concat(schema.fields().stream(), Stream.of(new Field(cut, type))).toList());
    return new Grouping(
        sortedBy(rel.project(columns), List.of(cut)),
        new Source(all, schema.size(), keys, List.of(schema.size()), false));
  }

  private static boolean hasMap(DataType type) {
    return Types.contains(type, DataType.MapOf.class::isInstance);
  }

  private static DataType withoutMaps(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          Schema.of(
              struct.schema().fields().stream()
                  .map(field -> new Field(field.name(), withoutMaps(field.type())))
                  .toList()));
    }
    return hasMap(type) ? new DataType.ArrayOf(withoutMaps(ListVector.childType(type))) : type;
  }

  /** The value with each map as the sorted array of its entries. */
  private static Node withoutMaps(Node value, DataType type) {
    if (!hasMap(type)) {
      return value;
    }
    if (type instanceof DataType.Struct struct) {
      Map<String, Node> fields = new LinkedHashMap<>();
      struct
          .schema()
          .fields()
          .forEach(
              field ->
                  fields.put(field.name(), withoutMaps(value.field(field.name()), field.type())));
      return Node.call("if", Node.call("isnull", value), Node.literal(null), Node.struct(fields));
    }
    Node elements = type instanceof DataType.MapOf ? Node.call("map_entries", value) : value;
    Node converted =
        Node.call(
            "transform",
            elements,
            Node.lambda(element -> withoutMaps(element, ListVector.childType(type))));
    return type instanceof DataType.MapOf ? Node.call("sort_array", converted) : converted;
  }
}
