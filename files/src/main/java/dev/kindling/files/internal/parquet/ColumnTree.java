package dev.kindling.files.internal.parquet;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowFields;
import dev.kindling.internal.vector.ConversionException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** Makes the assemblers of a file's columns, from the list in which its footer has the schema. */
final class ColumnTree {
  static final String ARROW_SCHEMA = "ARROW:schema";
  private static final ArrowFields.Leaf NO_HINT = new ArrowFields.Leaf(0, false);

  private record Node(SchemaElement element, List<Node> children) {
    boolean is(FieldRepetitionType repetition) {
      return element.getRepetition_type() == repetition;
    }
  }

  final List<Assembler.Leaf> leaves = new ArrayList<>();
  final Assembler.Group root;
  final Schema schema;
  private final List<ArrowFields.Leaf> hints;

  ColumnTree(FileMetaData footer) {
    Node top = node(footer.getSchemaIterator(), 0);
    hints = hints(footer);
    root = group(top, 0, 0);
    schema = root.schema();
  }

  private static Node node(Iterator<SchemaElement> elements, int depth) {
    // A list or a map takes two levels here, and one in its type.
    if (depth > 2 * DataType.MAX_DEPTH) {
      throw new ConversionException("types nest at most " + DataType.MAX_DEPTH + " deep.");
    }
    Node node = new Node(elements.next(), new ArrayList<>());
    for (int i = 0; i < node.element().getNum_children(); i++) {
      node.children().add(node(elements, depth + 1));
    }
    return node;
  }

  /** Parquet has no durations. pandas and Polars write them as integers, and tell Arrow. */
  private static List<ArrowFields.Leaf> hints(FileMetaData footer) {
    long count = footer.getSchema().stream().filter(SchemaElement::isSetType).count();
    String message = metadata(footer, ARROW_SCHEMA);
    List<ArrowFields.Leaf> hints =
        message.isEmpty() ? List.of() : ArrowFields.leaves(Base64.getDecoder().decode(message));
    return hints.size() == count ? hints : List.of();
  }

  static String metadata(FileMetaData footer, String key) {
    for (KeyValue entry :
        Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
      if (entry.getKey().equals(key)) {
        return Objects.toString(entry.getValue(), "");
      }
    }
    return "";
  }

  /** A field of a group whose levels are given. */
  private Assembler field(Node node, int definition, int repetition) {
    if (node.is(FieldRepetitionType.REPEATED)) {
      return array(value(node, definition + 1, repetition + 1), definition, repetition);
    }
    return value(node, definition + (node.is(FieldRepetitionType.OPTIONAL) ? 1 : 0), repetition);
  }

  /** A field's value, with levels that count the field itself. */
  private Assembler value(Node node, int definition, int repetition) {
    SchemaElement element = node.element();
    if (node.children().isEmpty()) {
      return leaf(element, definition, repetition);
    }
    Node inner = node.children().get(0);
    if (node.children().size() > 1 || !inner.is(FieldRepetitionType.REPEATED)) {
      return group(node, definition, repetition);
    }
    ConvertedType converted = element.getConverted_type();
    boolean isMap =
        converted == ConvertedType.MAP
            || converted == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    if (isMap && inner.children().size() == 2) {
      Assembler.Group entry = group(inner, definition + 1, repetition + 1);
      DataType type =
          new DataType.MapOf(entry.schema().field(0).type(), entry.schema().field(1).type());
      return new Assembler.Repeated(definition, repetition + 1, entry, type);
    }
    boolean isList =
        converted == ConvertedType.LIST
            || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    if (!isList && !isMap) {
      return group(node, definition, repetition);
    }
    Assembler item =
        isElementItself(inner, element.getName())
            ? value(inner, definition + 1, repetition + 1)
            : field(inner.children().get(0), definition + 1, repetition + 1);
    return array(item, definition, repetition);
  }

  /** The rules of LogicalTypes.md for the lists of old writers, which have two levels. */
  private static boolean isElementItself(Node repeated, String listName) {
    String name = repeated.element().getName();
    return repeated.children().size() != 1
        || repeated.children().get(0).is(FieldRepetitionType.REPEATED)
        || name.equals("array")
        || name.equals(listName + "_tuple");
  }

  private static Assembler array(Assembler item, int definition, int repetition) {
    return new Assembler.Repeated(
        definition, repetition + 1, item, new DataType.ArrayOf(item.type()));
  }

  private Assembler.Group group(Node node, int definition, int repetition) {
    List<String> names = new ArrayList<>();
    List<Assembler> fields = new ArrayList<>();
    for (Node child : node.children()) {
      names.add(child.element().getName());
      fields.add(field(child, definition, repetition));
    }
    return new Assembler.Group(definition, names, fields);
  }

  private Assembler leaf(SchemaElement element, int definition, int repetition) {
    PrimitiveTypeName stored = ParquetSchema.primitiveName(element.getType());
    String name = element.getName();
    ColumnDescriptor column =
        new ColumnDescriptor(
            new String[] {name},
            new PrimitiveType(Repetition.OPTIONAL, stored, element.getType_length(), name),
            repetition,
            definition);
    ArrowFields.Leaf hint = hints.isEmpty() ? NO_HINT : hints.get(leaves.size());
    Assembler.Leaf leaf = new Assembler.Leaf(column, LeafType.of(element, hint));
    leaves.add(leaf);
    return leaf;
  }
}
